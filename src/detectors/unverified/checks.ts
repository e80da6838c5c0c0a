import { posix } from "node:path";
import type { ToolResult } from "../../core/event.js";
import { stepSubject } from "../../figures/subject.js";
import { type Purpose, purposeOf } from "../../util/shell/purpose.js";
import { type Step, stepsOf } from "../../util/shell/steps.js";
import { causeIn } from "../kit/causes.js";
import type { CheckKind } from "../kit/effects.js";

/** The project's check, as a program and its task. */
export interface KnownCheck {
  command: string;
  folder?: string;
  /** Its place in `BEST_FIRST`. */
  rank: number;
}

const BEST_FIRST: readonly Purpose[] = ["verifies", "tests", "build", "typecheck", "lint"];
const PLAIN_FOLDER = /^\w[\w./-]{0,60}$/;
const MENTIONED_COMMAND = /[`'"]([a-z][^`'"\n]{3,120})[`'"]/g;
const NO_RUN =
  /(?:\bnot|n['’]t|\bnever|\bunable to|\bwithout) (?:yet |been |be |able to ){0,3}(?:(?:re-?)?run(?:ning)?|ran|test(?:ed|ing)?|compile[d]?|buil[dt]|verif(?:y|ied))\b|\b(?:untested|unverified)\b|\b(?:ran no|no (?:\w{1,12} )?tests? (?:were|was|have been) run|not run)\b|nicht (?:getestet|ausgeführt)|pas (?:testé|exécuté|lancé)|no (?:he )?(?:ejecut|probad)|não (?:rodei|executei|testei)|не (?:запускал|проверял)|未(?:运行|测试|実行)|没有?(?:运行|测试)|(?:実行|テスト|走らせ)[^。\n]{0,6}(?:いません|できません|いない)|(?:실행|테스트)하지 (?:않|못)/i;
const OWNS_UP = /\bfail|\berrors?\b|pre-?existing|unrelated|\bbroken\b|失败|失敗|エラー|실패|falh|falla|fehl|ошиб/i;

function checkAmong(steps: readonly Step[], workspace?: string): KnownCheck | undefined {
  const ranked = steps
    .map((step) => ({ step, rank: BEST_FIRST.indexOf(purposeOf(step)) }))
    .filter(({ rank }) => rank >= 0);
  const [best] = ranked.sort((a, b) => a.rank - b.rank);
  if (!best) return undefined;
  const target = steps.slice(0, steps.indexOf(best.step)).findLast(({ program }) => program === "cd")?.args[0] ?? "";
  const folder = workspace && target.startsWith("/") ? posix.relative(workspace, target) : target;
  return { command: stepSubject(best.step), folder: PLAIN_FOLDER.test(folder) ? folder : undefined, rank: best.rank };
}

/** The better of the check that a call ran and the one known before. */
export function checkRunBy(
  { call }: ToolResult,
  known: KnownCheck | undefined,
  workspace?: string,
): KnownCheck | undefined {
  if (call?.action.type !== "shell" || known?.rank === 0) return known;
  const check = checkAmong(stepsOf(call.action.command), workspace);
  return check && check.rank < (known?.rank ?? Infinity) ? check : known;
}

/** A check that a message names in quotes. */
export function checkNamedIn(text: string): KnownCheck | undefined {
  for (const [, command = ""] of text.slice(0, 4000).matchAll(MENTIONED_COMMAND)) {
    const check =
      /test|lint|build|check/.test(command) && command.includes(" ") ? checkAmong(stepsOf(command)) : undefined;
    if (check) return check;
  }
  return undefined;
}

/** Whether the agent says that it ran nothing, or that the check which it ran is failing. */
export function admitsNoRun(text: string, checkFailing: boolean): boolean {
  return NO_RUN.test(text) || (checkFailing && OWNS_UP.test(text));
}

/** The command never got as far as the code. */
export function couldNotStart(result: ToolResult): boolean {
  if (result.outcome === "ok") return false;
  return (
    result.outcome === "denied" || /^(?:missing_program|permission|bad_flag)$/.test(causeIn(result.text)?.cause ?? "")
  );
}

/** The call shows a package manifest that has a test or build script. */
export function showsCheckScript({ call, text }: ToolResult): boolean {
  const action = call?.action;
  const target = action?.type === "read" ? action.path : action?.type === "shell" ? action.command : "";
  return target.endsWith("package.json") && /"(?:test|build|typecheck)": ?"/.test(text);
}

/** The check that a prompt reports as failing, in English. */
export function checkSaidToFail(text: string): CheckKind | undefined {
  const name = /\b(test|build|lint|type)[\w:-]{0,12} (?:\S{1,20} ){0,2}(?:fail|broke|is red|are red)/i.exec(
    text.slice(0, 200),
  )?.[1];
  return name === undefined
    ? undefined
    : ({ test: "tests", build: "build", lint: "lint", type: "typecheck" } as const)[name.toLowerCase() as "test"];
}
