import { posix } from "node:path";
import type { KnownCheck } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import { redactName } from "../privacy/secrets.js";
import { stepSubject } from "../work/names.js";
import type { Purpose } from "../work/programs.js";
import { purposeOf } from "../work/purpose.js";
import type { Step } from "../work/shell/step.js";
import { stepsOf, stepsOfCall } from "../work/shell/steps.js";

const BEST_FIRST: readonly Purpose[] = ["all", "tests", "build", "typecheck", "lint"];
/** A script that an interpreter is given is more often made for one task than it is the project's check. */
const ONE_SCRIPT = /\.(?:py|[cm]?[jt]s|rb)$/;
const PLAIN_FOLDER = /^\w[\w./-]{0,60}$/;
const QUOTED_COMMAND = /[`'"]([a-z][^`'"\n]{3,120})[`'"]/g;

/** Whether the step's subject is that check by itself. It has lost the options, and a script's folder. */
function canBeNamed(step: Step): boolean {
  const subject = stepSubject(step);
  if (step.place || ONE_SCRIPT.test(subject) || step.program.endsWith(".sh")) return false;
  return stepsOf(subject).some((named) => purposeOf(named) === purposeOf(step));
}

function checkAmong(steps: readonly Step[], workspace?: string, rankToBeat = Infinity): KnownCheck | undefined {
  const ranked = steps
    .map((step) => ({ step, rank: BEST_FIRST.indexOf(purposeOf(step)) }))
    .filter(({ step, rank }) => rank >= 0 && rank < rankToBeat && canBeNamed(step));
  const [best] = ranked.sort((a, b) => a.rank - b.rank);
  if (!best) return undefined;
  const target = best.step.folders.at(-1) ?? "";
  const folder = workspace && target.startsWith("/") ? posix.relative(workspace, target) : target.replace(/\/$/, "");
  const command = [best.step.runner ?? [], stepSubject(best.step)].flat().join(" ");
  return { command, folder: PLAIN_FOLDER.test(redactName(folder)) ? folder : undefined, rank: best.rank };
}

/** A check that a message names in quotes. */
export function checkNamedIn(text: string): KnownCheck | undefined {
  for (const [, command = ""] of text.slice(0, 4000).matchAll(QUOTED_COMMAND)) {
    const check =
      /test|lint|build|check/.test(command) && command.includes(" ") ? checkAmong(stepsOf(command)) : undefined;
    if (check) return check;
  }
  return undefined;
}

interface State {
  workspace?: string;
  ran?: KnownCheck;
  named?: KnownCheck;
}

/** The project's best check: one that has worked in the session, or else one that the user has named. */
export const knownCheckFold: Fold<State, KnownCheck | null> = {
  start: () => ({ ran: undefined }),
  on: {
    session_info(state, { workspace }) {
      state.workspace ??= workspace;
    },
    tool_result(state, { call, outcome }) {
      if (!call || outcome !== "ok" || state.ran?.rank === 0) return;
      state.ran = checkAmong(stepsOfCall(call), state.workspace, state.ran?.rank) ?? state.ran;
    },
    user_input(state, { text }) {
      if (!state.ran) state.named ??= checkNamedIn(text);
    },
  },
  finish: ({ ran, named }) => ran ?? named ?? null,
};
