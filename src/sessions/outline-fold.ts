import type { Collector } from "../core/collector.js";
import type { EventOf } from "../core/event.js";

export interface SessionOutline {
  startedAt: number | null;
  models: string[];
  assistantTurns: number;
  workspace?: string;
  parentId?: string;
  /** The children that the runtime started for its own purposes, where only their parent's log says so. */
  helperIds: string[];
  /** How the last run ended. `unfinished`: it is still going, or its process died. */
  outcome: EventOf<"run_end">["outcome"] | "unfinished" | "none";
  endedAt: number | null;
}

/** What a list of sessions shows of each. */
export function sessionOutlineFold(): Collector<SessionOutline> {
  const models = new Set<string>();
  const helpers = new Set<string>();
  const outline: Omit<SessionOutline, "models" | "helperIds"> = {
    startedAt: null,
    assistantTurns: 0,
    outcome: "none",
    endedAt: null,
  };

  function noteModel(model: string | undefined): void {
    if (model) models.add(model);
  }

  return {
    on: {
      session_info({ at, model, workspace, moved, parentId }) {
        outline.startedAt ??= at.time;
        if (moved || outline.workspace === undefined) outline.workspace = workspace;
        outline.parentId ??= parentId;
        noteModel(model);
      },
      entry({ at, label }) {
        outline.startedAt ??= at.time;
        if (label === "ASSISTANT") outline.assistantTurns++;
      },
      child_link({ childId, helper }) {
        if (helper) helpers.add(childId);
      },
      model_attempt: ({ model, usage }) => noteModel(usage && model),
      run_start: () => Object.assign(outline, { outcome: "unfinished", endedAt: null }),
      run_end: ({ at, outcome }) => Object.assign(outline, { outcome, endedAt: at.time }),
    },
    finish: () => ({ ...outline, models: [...models], helperIds: [...helpers] }),
  };
}
