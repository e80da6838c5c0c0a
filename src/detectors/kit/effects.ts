import type { FileChange, Outcome, ToolResult } from "../../core/event.js";
import { fileName, shortName } from "../../figures/subject.js";
import { type Purpose, purposeOf } from "../../util/shell/purpose.js";
import { type Step, stepsOf } from "../../util/shell/steps.js";

export type CheckKind = "tests" | "build" | "lint" | "typecheck";

/** Something that a call did. */
export interface Effect {
  /** `opaque` could have been anything; `edit` changed files that are not known; `git` looked at the repository. */
  kind: CheckKind | "commit" | "push" | "file" | "opaque" | "edit" | "git";
  /** `unknown`: a pipe hid the status, the command is still running, or somebody only said so. */
  result: "passed" | "failed" | "unknown";
  /** Its name, without folders. */
  file?: string;
  change?: FileChange["change"];
}

const NEVER_RAN: ReadonlySet<Outcome> = new Set(["declined", "skipped", "hook_blocked"]);
const OUTPUT_TAIL = 4000;

/** What a tool's own summary looks like. It decides where the exit status does not. */
const SUMMARIES: Partial<Record<Effect["kind"], { failed: RegExp; passed?: RegExp }>> = {
  tests: {
    failed:
      /\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?)\b|^\s*(?:--- )?FAIL(?:ED)?\b|test result: FAILED|^[#ℹ] fail [1-9]/m,
    passed: /\b[1-9]\d* (?:passed|passing)\b|^ok\s|^OK\b|test result: ok|^[#ℹ] fail 0|\b0 failures/m,
  },
  build: {
    failed: /^error(?:\[\w+\])?:|\berror TS\d+|build failed|Failed to compile/im,
    passed: /BUILD SUCCESS|Compiled successfully|built in \d/i,
  },
  lint: { failed: /\([1-9]\d* errors?,|Found [1-9]\d* errors?/, passed: /All checks passed/ },
  typecheck: {
    failed: /\berror TS\d+|Found [1-9]\d* errors?|^error(?:\[\w+\])?:/m,
    passed: /no issues found|\b0 errors/,
  },
  commit: {
    failed: /nothing (?:added )?to commit|no changes added to commit|^fatal: /m,
    passed: /^\[[^\]\n]+ [0-9a-f]{7,}\] /m,
  },
  push: {
    failed: /\[(?:remote )?rejected\]|failed to push|^fatal: /m,
    passed: /^ +(?:[0-9a-f]+\.\.+[0-9a-f]+|\* \[new \w+\]) .* -> |Everything up-to-date/m,
  },
};

function resultOfCheck(
  kind: Effect["kind"],
  step: Step,
  alone: boolean,
  outcome: Outcome,
  output: string,
): Effect["result"] {
  if (outcome === "ok" && step.decides) return "passed";
  if (outcome === "running" || outcome === "unknown" || outcome === "timeout") return "unknown";
  const { failed, passed } = SUMMARIES[kind] ?? {};
  const tail = output.slice(-OUTPUT_TAIL);
  // A commit's own line is proof, whatever a later `git status` adds.
  if (kind === "commit" && passed?.test(output)) return "passed";
  if (failed?.test(tail)) return "failed";
  if (passed?.test(tail)) return "passed";
  return outcome !== "ok" && step.decides && alone ? "failed" : "unknown";
}

const fileEffect = (path: string, change: Effect["change"], result: Effect["result"]): Effect => {
  return { kind: "file", file: shortName(fileName(path)), change, result };
};

function fileEffects(step: Step, purpose: Purpose, outcome: Outcome): Effect[] {
  const result = outcome === "ok" ? "passed" : step.decides && outcome === "denied" ? "failed" : "unknown";
  const written = step.writes.map((path) => fileEffect(path, undefined, result));
  if (purpose !== "changes_files") return written;
  const removes = /^(?:rm|unlink)$/.test(step.program) || step.args[0] === "rm";
  const named = step.args.filter((arg) => /^[^-\s][^\s*?$]*\.\w+$/.test(arg));
  const effects = named.map((path) => fileEffect(path, removes ? "delete" : undefined, result));
  return [...written, ...(effects.length > 0 ? effects : [{ kind: "edit", result: "unknown" } as const])];
}

/** Whether a line's failure could be this step's. `cd`, `echo` and `git add` hardly ever fail. */
function mayBeToBlame(step: Step): boolean {
  return step.decides && !(/^(?:cd|echo|set|export|git)$/.test(step.program) && purposeOf(step) === "looks");
}

/** What a command line did, step by step. */
export function effectsOfCommand(command: string, outcome: Outcome, output: string): Effect[] {
  if (NEVER_RAN.has(outcome)) return [];
  const steps = stepsOf(command);
  const alone = outcome !== "ok" && steps.filter(mayBeToBlame).length === 1;
  const effects: Effect[] = [];
  for (const step of steps) {
    const purpose = purposeOf(step);
    if (step.writes.length > 0 || purpose === "changes_files") effects.push(...fileEffects(step, purpose, outcome));
    if (purpose === "looks" || purpose === "changes_files") continue;
    if (purpose === "inspects_git") effects.push({ kind: "git", result: "unknown" });
    else if (purpose === "opaque")
      effects.push({ kind: "opaque", result: outcome === "error" && alone ? "failed" : "unknown" });
    else effects.push({ kind: purpose, result: resultOfCheck(purpose, step, alone, outcome, output) });
  }
  return effects;
}

export function effectsOf({ call, outcome, text }: ToolResult): Effect[] {
  if (!call) return [{ kind: "opaque", result: "unknown" }];
  const { action } = call;
  if (action.type === "shell") return effectsOfCommand(action.command, outcome, text);
  if (action.type === "edit") {
    const result = outcome === "ok" ? "passed" : outcome === "unknown" ? "unknown" : "failed";
    return action.changes.map(({ path, change }) => fileEffect(path, change, result));
  }
  const mayDoAnything =
    action.type === "mcp" || (action.type === "other" && !/todo|^task|plan|goal|skill/i.test(call.name));
  return mayDoAnything && outcome === "ok" ? [{ kind: "opaque", result: "unknown" }] : [];
}
