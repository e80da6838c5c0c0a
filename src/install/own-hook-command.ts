import { HOOK_PREFIX } from "../core/hook.js";
import { shellLine } from "../util/shell-quote.js";
import { stepsOf } from "../work/shell/steps.js";
import { STOP_EVENT } from "./own-hook.js";

/** The command line of our own hook: how it is written, and how it is told from a line that the user wrote. */

const HOOK_RUN = /(?:^|[ /\\])agent-doctor(?:\.js|@[\w.-]{1,40})? hook run(?: |$)/;
/** The end of a line as `ownHookLine` writes it, in this release or in one with other words. */
const FALLBACK = / 2>\/dev\/null \|\| (?:true|echo '\{"systemMessage":"agent-doctor: [^']*')$/;
const QUOTED = /'[^']*'|"[^"`]*"|\\./g;
const OWN_WORDS = /^(?:(?:.*[/\\])?node[\w.-]*\n)?(?:.*[/\\])?agent-doctor(?:\.js)?\nhook\nrun\n[\w-]+(?:\n--steer)?$/;

/**
 * `hook run` always exits 0, so the fallback is reached only if Node or the package is gone. It keeps Node's stack trace
 * out of the agent, and tells the user once in each turn.
 */
export function ownHookLine(program: readonly string[], agent: string, event: string, steer = false): string {
  const systemMessage = `${HOOK_PREFIX}The hook did not start, as when Node or the package has moved. Run: agent-doctor hook install ${agent}${steer ? " --steer" : ""}`;
  const fallback = event === STOP_EVENT ? ["echo", JSON.stringify({ systemMessage })] : ["true"];
  const run = [...program, "hook", "run", agent, ...(steer ? ["--steer"] : [])];
  return `${shellLine(run)} 2>/dev/null || ${shellLine(fallback)}`;
}

export const withoutFallback = (line: string): string => line.replace(FALLBACK, "");

/** Whether a line runs our hook, alone or among commands of the user's. */
export function runsOwnHook(line: unknown): boolean {
  if (typeof line !== "string") return false;
  return stepsOf(line).some(({ program, args }) => program !== "echo" && HOOK_RUN.test([program, ...args].join(" ")));
}

/** Whether a line holds nothing of the user's: no other command, wrapper, variable, redirection or comment. */
export function isOnlyOwnHook(line: unknown): boolean {
  if (typeof line !== "string" || !runsOwnHook(line)) return false;
  const bare = withoutFallback(line).trim();
  if (bare.includes("$(") || /[;&|<>()#=`\n]/.test(bare.replace(QUOTED, ""))) return false;
  const words = bare.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g) ?? [];
  return OWN_WORDS.test(words.map((word) => word.replace(/["']/g, "")).join("\n"));
}
