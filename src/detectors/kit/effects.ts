import type { Outcome, ToolResult } from "../../core/event.js";
import { fileName, shortName } from "../../figures/subject.js";
import { type Purpose, purposeOf } from "../../util/shell/purpose.js";
import { type Step, stepsOf } from "../../util/shell/steps.js";
import type { Effect } from "./effect.js";
import { type Summarised, summaryOf } from "./summaries.js";

const NEVER_RAN: ReadonlySet<Outcome> = new Set(["declined", "skipped", "hook_blocked"]);
const NOTHING_TO_COMMIT = /^(?:nothing (?:added )?|no changes added )to commit/gm;
const INTERPRETER = /^(?:python[\d.]*|py|node|bun|deno|ruby|perl)$/;
const WRITES_A_FILE = /\.write_text\(|\bwriteFile(?:Sync)?\(|\bopen\([^)\n]{0,200}, ?["'][wa]b?["']\)/;
const QUOTED_PATH = /(?:Path\(|open\(|Sync\(|writeFile\(|= ?)r?["']([^"'\s]{1,300}\.\w{1,8})["']/g;
const NAMED_FILE = /^[^-\s][^\s*?$]*\.\w{1,12}$/;
const HOOK_OUTPUT =
  /\.{5}(?:Passed|Failed)$|lefthook|lint-staged|husky|^> \S{1,80}@\d|^<persisted-output>|\b\d{1,6} pass(?:ed|ing)\b|\bpassed: \d/im;
const SCRATCH = /^(?:\/private)?\/(?:tmp|var\/folders|dev)\/|^\$\{?TMP/;
/** They talk to a service or install something, and run none of the project's code. */
const RUNS_NO_CODE =
  /^(?:gh|glab|git|aws|gcloud|az|bd|kill|pkill|open|code|pip3?|brew|apt(?:-get)?|scp|rsync|xargs|shell)$/;
const MANIFESTS: Record<string, string> = {
  cargo: "Cargo.toml",
  uv: "pyproject.toml",
  poetry: "pyproject.toml",
  composer: "composer.json",
};

export const isCheck = ({ kind, verifies }: Effect): boolean =>
  verifies === true || kind === "tests" || kind === "build" || kind === "lint" || kind === "typecheck";

interface Run {
  command: string;
  outcome: Outcome;
  output: string;
  /** Only one step of the line could be to blame for its failure. */
  alone: boolean;
}

function resultOfCheck(kind: Summarised, step: Step, { outcome, output, alone }: Run): Effect["result"] {
  if (outcome === "ok" && step.decides) return "passed";
  if (outcome === "running" || outcome === "unknown" || outcome === "timeout") return "unknown";
  return summaryOf(kind, output) ?? (outcome !== "ok" && step.decides && alone ? "failed" : "unknown");
}

function fileEffect(path: string, change: Effect["change"], result: Effect["result"]): Effect {
  return { kind: "file", file: shortName(fileName(path)), change, result };
}

function fileEffects(paths: readonly string[], change: Effect["change"], step: Step, { outcome }: Run): Effect[] {
  const result = outcome === "ok" ? "passed" : step.decides && outcome === "denied" ? "failed" : "unknown";
  return paths.filter((path) => !SCRATCH.test(path)).map((path) => fileEffect(path, change, result));
}

function changedFiles(step: Step, run: Run): Effect[] {
  const { program, args } = step;
  const removes = /^(?:rm|unlink|remove-item)$/i.test(program) || args[0] === "rm";
  const named = args.filter((arg) => NAMED_FILE.test(arg));
  if (named.length > 0) return fileEffects(named, removes ? "delete" : undefined, step, run);
  // An edit in place on a glob or a pipe's files changes code for sure, though the log does not say which.
  return [{ kind: "edit", result: /^(?:sed|perl)$/.test(program) && run.outcome === "ok" ? "passed" : "unknown" }];
}

function opaqueEffects(step: Step, purpose: Purpose, run: Run): Effect[] {
  const { program, args } = step;
  const result = run.outcome === "error" && run.alone ? "failed" : "unknown";
  const isInline = INTERPRETER.test(program) && (args.length === 0 || /^-[ce]?$/.test(args[0] ?? ""));
  if (isInline && WRITES_A_FILE.test(run.command)) {
    const paths = [...run.command.matchAll(QUOTED_PATH)].map(([, path = ""]) => path);
    return [...fileEffects(paths, undefined, step, run), { kind: "opaque", result }];
  }
  const installs = /^(?:install|i|ci|sync)$/.test(args[0] ?? "");
  const filters = isInline && run.command.includes("stdin");
  const runs = !installs && !filters && !RUNS_NO_CODE.test(program);
  const own: Effect = { kind: "opaque", result, verifies: purpose === "verifies", runs };
  // Such a task has run tests if it ends on the summary of a test runner.
  const tests = purpose === "verifies" ? summaryOf("tests", run.output) : undefined;
  return tests ? [own, { kind: "tests", result: tests }] : [own];
}

/** Git's hooks run checks that no command names. */
function hookEffects({ output, outcome }: Run): Effect[] {
  if (!HOOK_OUTPUT.test(output.slice(0, 2000)) && !HOOK_OUTPUT.test(output.slice(-2000))) return [];
  const tests = outcome === "ok" && summaryOf("tests", output) === "passed";
  return [
    ...(tests ? [{ kind: "tests", result: "passed" } as const] : []),
    { kind: "opaque", result: "unknown", hooks: true },
  ];
}

function effectsOfStep(step: Step, run: Run): Effect[] {
  const purpose = purposeOf(step);
  switch (purpose) {
    case "looks":
      return [];
    case "formats":
      return [{ kind: "edit", result: "unknown" }];
    case "changes_files":
      return changedFiles(step, run);
    case "adds_package":
      return fileEffects([MANIFESTS[step.program] ?? "package.json"], "modify", step, run);
    case "inspects_git":
      return [{ kind: "git", result: "unknown" }];
    case "commit":
    case "push": {
      // After a commit that worked, `git status` says "nothing to commit" too.
      const output = run.command.includes("git status") ? run.output.replace(NOTHING_TO_COMMIT, "") : run.output;
      return [...hookEffects(run), { kind: purpose, result: resultOfCheck(purpose, step, { ...run, output }) }];
    }
    case "opaque":
    case "verifies":
      return opaqueEffects(step, purpose, run);
    default:
      return [{ kind: purpose, result: resultOfCheck(purpose, step, run) }];
  }
}

/** Whether a line's failure could be this step's. `cd`, `echo` and `git add` hardly ever fail. */
function mayBeToBlame(step: Step): boolean {
  return step.decides && !(/^(?:cd|echo|set|export|git)$/.test(step.program) && purposeOf(step) === "looks");
}

/** What a command line did, step by step. */
export function effectsOfCommand(command: string, outcome: Outcome, output: string): Effect[] {
  if (NEVER_RAN.has(outcome)) return [];
  const steps = stepsOf(command);
  const run = { command, outcome, output, alone: outcome !== "ok" && steps.filter(mayBeToBlame).length === 1 };
  const effects: Effect[] = [];
  for (const step of steps) {
    if (step.writes.length > 0) effects.push(...fileEffects(step.writes, undefined, step, run));
    effects.push(...effectsOfStep(step, run));
  }
  return effects;
}

function workOutEffects({ call, outcome, text }: ToolResult): Effect[] {
  if (!call) return [{ kind: "opaque", result: "unknown", runs: true }];
  const { action } = call;
  if (action.type === "shell") return effectsOfCommand(action.command, outcome, text);
  if (action.type === "edit") {
    const result = outcome === "ok" ? "passed" : outcome === "unknown" ? "unknown" : "failed";
    return action.changes.map(({ path, change }) => fileEffect(path, change, result));
  }
  const mayDoAnything =
    action.type === "mcp" || (action.type === "other" && !/todo|^task|plan|goal|skill/i.test(call.name));
  if (!mayDoAnything || outcome !== "ok") return [];
  return [
    {
      kind: "opaque",
      result: "unknown",
      runs: /browser|playwright|puppeteer|chrome|preview|exec|run|test|build|diagnos/i.test(call.name),
    },
  ];
}

/** Several detectors ask about one result. */
const known = new WeakMap<ToolResult, readonly Effect[]>();

export function effectsOf(result: ToolResult): readonly Effect[] {
  let effects = known.get(result);
  if (!effects) {
    effects = workOutEffects(result);
    known.set(result, effects);
  }
  return effects;
}
