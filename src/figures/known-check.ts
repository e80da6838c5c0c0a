import { posix } from "node:path";
import type { ToolResult } from "../core/event.js";
import type { KnownCheck } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import type { KnownFile } from "../core/work.js";
import { redactName } from "../privacy/secrets.js";
import { checkIdOfStep } from "../work/checks/id.js";
import { wholeRunOf } from "../work/checks/whole-run.js";
import { stepResultsOf } from "../work/failure.js";
import { stepSubject } from "../work/names.js";
import { folderOf, isCode, isWithin, pathKey, wholePath } from "../work/paths.js";
import { type Purpose, toolchainOfFile } from "../work/programs.js";
import { isCheckKind, purposeOf, SCRIPT } from "../work/purpose.js";
import type { Step } from "../work/shell/step.js";
import { stepsOf, stepsOfCall } from "../work/shell/steps.js";

/** The checks that a remedy may name: each runs as it is written, and is known to cover some files. */

const BEST_FIRST: readonly Purpose[] = ["all", "tests", "build", "typecheck", "lint"];
const MOST_CHECKS = 12;
const PLAIN_FOLDER = /^\w[\w./-]{0,60}$/;
const QUOTED_COMMAND = /[`'"]([a-z][^`'"\n]{3,120})[`'"]/g;

/** `start` is the folder in which the step's line started. */
function knownCheckOf(step: Step, start: string, workspace: string): KnownCheck | undefined {
  const kind = purposeOf(step);
  if (!isCheckKind(kind)) return undefined;
  const [id, path] = [checkIdOfStep(kind, step, start), folderOf(step, start)];
  const command = wholeRunOf(step, id, path);
  const folder = posix.relative(workspace, path);
  // A work tree is soon gone.
  const isLasting = isWithin(path, workspace) && !folder.includes("worktrees");
  if (!command || !isLasting || (folder && !PLAIN_FOLDER.test(redactName(folder)))) return undefined;
  const rank = BEST_FIRST.indexOf(kind);
  return { command, folder: folder || undefined, folderKey: pathKey(path), toolchain: id.toolchain, rank };
}

function checksQuotedIn(text: string): Step[] {
  return [...text.slice(0, 4000).matchAll(QUOTED_COMMAND)]
    .flatMap(([, command = ""]) =>
      /test|lint|build|check/.test(command) && command.includes(" ") ? stepsOf(command) : [],
    )
    .filter((step) => isCheckKind(purposeOf(step)) && !SCRIPT.test(stepSubject(step)));
}

export const namesCheck = (text: string): boolean => checksQuotedIn(text).length > 0;

interface State {
  workspace: string;
  /** By command and folder. */
  checks: Map<string, KnownCheck>;
  /** Those of the code that the session changed. */
  toolchains: Set<string>;
}

function keep({ checks }: State, check: KnownCheck | undefined): void {
  const key = `${check?.command} ${check?.folder}`;
  if (check && checks.size < MOST_CHECKS && check.rank < (checks.get(key)?.rank ?? Infinity)) checks.set(key, check);
}

function onResult(state: State, result: ToolResult): void {
  const { call } = result;
  if (call?.action.type !== "shell") return;
  const steps = stepsOfCall(call);
  // Without the script that it sourced, the command may not be found.
  if (steps.some(({ program }) => program === "source" || program === ".")) return;
  for (const [at, step] of steps.entries())
    if (isCheckKind(purposeOf(step)) && stepResultsOf(result)[at] === "passed")
      keep(state, knownCheckOf(step, wholePath(call.action.cwd ?? ".", state.workspace), state.workspace));
}

/** Those that have passed in the session, and after them those that the user has named. */
export const knownChecksFold: Fold<State, KnownCheck[]> = {
  start: () => ({ workspace: ".", checks: new Map(), toolchains: new Set() }),
  on: {
    session_info(state, { workspace }) {
      if (workspace && state.workspace === ".") state.workspace = wholePath(workspace);
    },
    tool_result: onResult,
    change({ toolchains }, { file }) {
      if (file && isCode(file.role)) toolchains.add(toolchainOfFile(file.name) ?? "");
    },
    user_input(state, { text }) {
      for (const step of checksQuotedIn(text)) {
        const check = knownCheckOf(step, state.workspace, state.workspace);
        keep(state, check && { ...check, rank: check.rank + BEST_FIRST.length });
      }
    },
  },
  // `make test` may run anything. It is taken to cover the session's code only if all of that is in one language.
  finish({ checks, toolchains }) {
    const [only = ""] = toolchains.size === 1 && !toolchains.has("shell") ? toolchains : [];
    return [...checks.values()].map((check) => ({ ...check, toolchain: check.toolchain || only }));
  },
};

/** The best of these checks, and with a file the best of those that cover it. A folder with a check of its own is a package of its own. */
export function bestCheck(
  checks: readonly KnownCheck[],
  file?: Pick<KnownFile, "key" | "name">,
): KnownCheck | undefined {
  const covers = ({ toolchain, folderKey }: KnownCheck): boolean =>
    !file || (toolchain === toolchainOfFile(file.name) && file.key.startsWith(folderKey));
  const depth = ({ folderKey }: KnownCheck): number => (file ? folderKey.length : -folderKey.length);
  // The last two make the choice the same in every run, whatever the order of the sessions.
  return checks
    .filter(covers)
    .sort(
      (a, b) =>
        depth(b) - depth(a) ||
        a.rank - b.rank ||
        a.command.length - b.command.length ||
        (a.command < b.command ? -1 : 1),
    )[0];
}
