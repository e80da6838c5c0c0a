import type { Detector } from "../../core/detector.js";
import type { EventOf } from "../../core/event.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { incidentKind, type Span, spanOf, spanOver, WHOLE_SESSION } from "../../core/incident.js";
import { commandSubject, shortName } from "../../figures/subject.js";
import { getOrAdd } from "../../util/collections.js";
import { digest } from "../../util/digest.js";
import { fitsWildcard } from "../../util/wildcard.js";

const HOOK = incidentKind(
  "hook",
  {
    outcome: ["blocked", "blocked, halted if it ended the turn, failed, or missing if its program does not exist"],
    event: ["PreToolUse", "the hook's event"],
    subject: ["guard.sh", "the hook's program or key"],
    count: [1, "how often"],
    most_in_a_turn: [1, "the most times in one turn"],
    exit_code: [127, "its last exit code, if the log has one"],
  },
  { needs: "hook_failures", inSettings: true },
);

interface Series {
  outcome: string;
  event: string;
  subject: string | null;
  exitCode?: number;
  parts: Span[];
  inRun: number;
  mostInRun: number;
}

/** Where a log has no command for a hook, it gives only the event, perhaps with the tool. */
const isUnnamed = ({ name, event }: EventOf<"hook">): boolean => name === "hook" || name.split(":")[0] === event;

function seriesOf(hook: EventOf<"hook">): Series {
  const subject = isUnnamed(hook) ? null : commandSubject(hook.name);
  return { outcome: hook.outcome, event: shortName(hook.event), subject, parts: [], inRun: 0, mostInRun: 0 };
}

/** Whether a hook would have run in a session whose log shows no hook at all. */
function wouldHaveRun({ event, matcher }: { event: string; matcher?: string }, { facts }: DiagnosedSession): boolean {
  if (facts.profile.hookRuns > 0 || facts.profile.runs === 0) return false;
  if (!event.endsWith("ToolUse")) return /^(?:SessionStart|UserPromptSubmit|Stop)$/.test(event);
  const patterns = (matcher || "*").replaceAll(".*", "*").split("|");
  return Object.keys(facts.health.tool_calls).some((tool) => patterns.some((pattern) => fitsWildcard(pattern, tool)));
}

/** Hooks that blocked something or broke. */
export const hooks: Detector<Map<string, Series>> = {
  name: "hooks",
  incidents: [HOOK],
  fold: {
    start: () => new Map(),
    on: {
      hook(byHook, hook) {
        if (hook.outcome === "ok") return;
        const series = getOrAdd(byHook, digest(`${hook.outcome} ${hook.event} ${hook.name}`), () => seriesOf(hook));
        series.exitCode = hook.exitCode;
        series.parts.push(spanOf(hook.at));
        series.mostInRun = Math.max(series.mostInRun, ++series.inRun);
      },
      user_input(byHook) {
        for (const series of byHook.values()) series.inRun = 0;
      },
    },
    finish: (byHook) =>
      [...byHook.values()].map(({ outcome, event, subject, exitCode, parts, mostInRun }) =>
        HOOK.create(
          { outcome, event, subject, count: parts.length, most_in_a_turn: mostInRun, exit_code: exitCode ?? null },
          spanOver(parts),
          { parts },
        ),
      ),
  },
  inspect: ({ missingHooks }, members) =>
    missingHooks
      .filter((hook) => members.some((member) => wouldHaveRun(hook, member)))
      .map(({ event, program }) =>
        HOOK.create(
          { outcome: "missing", event, subject: program, count: null, most_in_a_turn: null, exit_code: null },
          WHOLE_SESSION,
          { identity: program },
        ),
      ),
};
