import { agentsIn } from "../../../agents/registry.js";
import type { Environment } from "../../../core/environment.js";
import { caught, DoctorError } from "../../../core/errors.js";
import type { Unreadable } from "../../../core/session.js";
import type { ReadingOptions } from "../../../diagnosis/reading/sessions.js";
import { settingsDiff, textDiff } from "../../../install/settings/diff.js";
import { chosenWorkspace } from "../../../install/workspace.js";
import { realLocation } from "../../../io/files.js";
import { madeHere } from "../../../privacy/gate.js";
import {
  addRemedy,
  changedFiles,
  type DraftEdits,
  type DraftFile,
  removeRemedy,
  writeFile,
} from "../../../remedies/edits/draft.js";
import { readJournal, writeJournal } from "../../../remedies/journal.js";
import { doctorCommand } from "../../../sessions/read.js";
import { digest } from "../../../util/digest.js";
import { listRemedies } from "./list.js";
import { chosen, type RemedyRow, rowOf, rowOfApplied } from "./rows.js";

export interface RemediesOptions extends ReadingOptions {
  workspace?: string;
  action?: "apply" | "undo";
  /** Ids of remedies, or categories. */
  only?: readonly string[];
  since?: string;
  /** The `plan` of an earlier preview. Nothing is written if the edits have changed since. */
  expect?: string;
}

export interface RemediesResult {
  workspace: string;
  action: RemediesOptions["action"] | null;
  remedies: RemedyRow[];
  /** What was written, or without an action what would be. */
  edits: { path: string; diff: string; backup: string | null }[];
  plan: string;
  apply_command: string | null;
  coverage: { sessions: number; sessions_in_subfolders: number; unreadable: Unreadable[] };
}

/** Puts each row's edit into the draft, and gives the rows whose edit went in. The others get their `fault`. */
function drafted(rows: readonly RemedyRow[], edit: (row: RemedyRow) => void): RemedyRow[] {
  return rows.filter((row) => {
    row.fault = caught(DoctorError, () => void edit(row))?.message;
    return row.fault === undefined;
  });
}

function draftAdditions(draft: DraftEdits, rows: readonly RemedyRow[], { now }: Environment): RemedyRow[] {
  const since = new Date(now).toISOString();
  return drafted(
    rows.filter(({ state, by_hand, fault }) => state === "proposed" && !by_hand && !fault),
    ({ id, agent, category, title, target, text }) =>
      addRemedy(draft, { id, agent, category, title, target, text, since }),
  );
}

/** The latest goes first, since it may have replaced the value of an earlier one. */
function draftRemovals(draft: DraftEdits, rows: readonly RemedyRow[]): RemedyRow[] {
  // What keeps a remedy from being added is no fault of an undo.
  for (const row of rows) row.fault = undefined;
  return draft.journal.applied.toReversed().flatMap((applied) =>
    drafted(
      rows.filter(({ id }) => id === applied.id),
      () => removeRemedy(draft, applied),
    ),
  );
}

function diffOf({ path, text, after = "" }: DraftFile, rows: readonly RemedyRow[]): string {
  const isOurs = (literal: string): boolean => rows.some((row) => row.text.includes(literal));
  const real = realLocation(path);
  return path.endsWith(".md") ? textDiff(real, text, after) : settingsDiff(real, text, after, isOurs);
}

function applyCommand({ workspace, only = [], since }: RemediesOptions, plan: string, env: Environment): string {
  const options = { "--workspace": workspace, "--since": since, "--only": only.join(), "--expect": plan };
  const words = Object.entries(options).flatMap(([name, value]) => (value ? [name, value] : []));
  return doctorCommand(["fix", ...(env.runtime ? [env.runtime] : []), "--remedies", "--apply", ...words], env);
}

/** Lists a workspace's remedies with their edits, and with an `action` writes those or takes them out again. */
export async function fixRemedies(env: Environment, options: RemediesOptions = {}): Promise<RemediesResult> {
  const { action, only, expect } = options;
  const isNamed = options.workspace !== undefined;
  const listing = await listRemedies(
    chosenWorkspace(options.workspace, env),
    { since: options.since, cache: options.cache, progress: options.progress, isNamed },
    env,
  );
  const { workspace, steps } = listing;
  const draft: DraftEdits = { journal: readJournal(workspace, env), files: new Map() };
  const listed = steps.map((step) => rowOf(step, only?.includes(step.offer.id) ?? false));
  // The logs that showed a trouble may be gone, and its remedy can still be undone.
  const others = draft.journal.applied.filter(
    ({ id, agent }) => agentsIn(env).some(({ name }) => name === agent) && !listed.some((row) => row.id === id),
  );
  const remedies = chosen([...listed, ...others.map(rowOfApplied)], only);
  const edited = action === "undo" ? draftRemovals(draft, remedies) : draftAdditions(draft, remedies, env);
  const files = changedFiles(draft);
  const plan = digest(JSON.stringify(files.map(({ path, text, after }) => [path, text, after])));
  if (expect !== undefined && expect !== plan)
    throw new DoctorError(
      "the files or the remedies have changed since that preview, so nothing was written. Run fix --remedies again.",
    );

  // Whenever a write fails, the journal knows of every remedy that is in a file.
  if (action === "apply" && edited.length > 0) writeJournal(draft.journal, env);
  const edits = files.map((file) => ({
    path: file.path,
    diff: diffOf(file, remedies),
    backup: action ? writeFile(file, env) : null,
  }));
  if (action === "undo") writeJournal(draft.journal, env);
  for (const row of action ? edited : [])
    Object.assign(row, { state: action === "apply" ? "applied" : "proposed", effect: undefined });
  return {
    workspace,
    action: action ?? null,
    remedies: remedies.map(madeHere),
    edits,
    plan,
    apply_command:
      !action && edits.length > 0
        ? applyCommand({ ...options, workspace: isNamed ? workspace : undefined }, plan, env)
        : null,
    coverage: {
      sessions: listing.sessions,
      sessions_in_subfolders: listing.sessionsInside,
      unreadable: listing.unreadable,
    },
  };
}
