import type { ToolResult } from "../../core/event.js";
import { causeIn } from "../kit/causes.js";
import type { CheckKind } from "../kit/effect.js";

const NO_RUN =
  /(?:\bnot|n['’]t|\bnever|\bunable to|\bwithout) (?:yet |been |be |able to ){0,3}(?:(?:re-?)?run(?:ning)?|ran|test(?:ed|ing)?|compile[d]?|buil[dt]|verif(?:y|ied))\b|\b(?:untested|unverified)\b|\b(?:ran no|no (?:\w{1,12} )?tests? (?:were|was|have been) run|not run)\b|nicht (?:getestet|ausgeführt)|pas (?:testé|exécuté|lancé)|no (?:he )?(?:ejecut|probad)|não (?:rodei|executei|testei)|не (?:запускал|проверял)|未(?:运行|测试|実行)|没有?(?:运行|测试)|(?:実行|テスト|走らせ)[^。\n]{0,6}(?:いません|できません|いない)|(?:실행|테스트)하지 (?:않|못)/i;
const OWNS_UP = /\bfail|\berrors?\b|pre-?existing|unrelated|\bbroken\b|失败|失敗|エラー|실패|falh|falla|fehl|ошиб/i;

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
