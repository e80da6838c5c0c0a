import type { Agent } from "../../core/agent.js";
import { DoctorError } from "../../core/errors.js";
import { HOOK_PREFIX } from "../../core/hook.js";
import { shellLine } from "../../util/shell-quote.js";
import { stepsOf } from "../../work/shell/steps.js";
import { STOP_EVENT } from "./traces.js";

/** The command line of our own hook: how it is written, and how it is told from a line that the user wrote. */

const HOOK_RUN = /(?:^|[ /\\])agent-doctor(?:\.js|@[\w.-]{1,40})? hook run(?: |$)/;
/** The end of a line as `ownHookLine` writes it, in this release or in one with other words. */
const FALLBACK = / 2>\/dev\/null \|\| (?:true|echo '\{"systemMessage":"agent-doctor: [^']*')$/;
const QUOTED = /'[^']*'|"[^"`]*"|\\./g;
const OWN_WORDS = /^(?:(?:.*[/\\])?node[\w.-]*\n)?(?:.*[/\\])?agent-doctor(?:\.js)?\nhook\nrun\n[\w-]+(?:\n--steer)?$/;
/** What PowerShell, `cmd` or Git Bash would expand even between double quotes. */
const UNQUOTABLE = /[$`"“”„]|%[^%]*%/;
const NEEDS_QUOTES = /\\?[^\p{L}\p{N}_.:@~+/\\-]+/gu;

const argumentsFor = (agent: string, steer: boolean): string[] => ["hook", "run", agent, ...(steer ? ["--steer"] : [])];

/**
 * One line for whichever shell the agent picks. PowerShell takes a line that starts with a quote for a string, and `cmd`
 * does not know its `&`, so the quotes stand inside a path: `C:\Program" "Files`. The shells share no way to fall back.
 */
export function windowsHookLine(program: readonly string[], { name, hook }: Agent, steer = false): string {
  const words = program.map((path) => {
    const [expanded] = UNQUOTABLE.exec(path) ?? [];
    if (expanded)
      throw new DoctorError(
        `the hook cannot name ${path}, since a shell would expand its ${expanded}. Install that elsewhere.`,
      );
    return (hook?.bashOnWindows ? path.replaceAll("\\", "/") : path).replace(NEEDS_QUOTES, '"$&"');
  });
  return [...words, ...argumentsFor(name, steer)].join(" ");
}

/** Earlier releases quoted for a POSIX shell on Windows too. */
export const failsOnWindows = (line: string, { hook }: Agent): boolean => !hook?.bashOnWindows && /^['"]/.test(line);

/** A line for Windows, as a POSIX shell would have it. */
const inPosixSpelling = (line: string): string => line.replace(/^& /, "").replace(/\\(?=\w)/g, "/");

/**
 * `hook run` always exits 0, so the fallback is reached only if Node or the package is gone. It keeps Node's stack trace
 * out of the agent, and tells the user once in each turn.
 */
export function ownHookLine(program: readonly string[], agent: string, event: string, steer = false): string {
  const systemMessage = `${HOOK_PREFIX}The hook did not start, as when Node or the package has moved. Run: agent-doctor hook install ${agent}${steer ? " --steer" : ""}`;
  const fallback = event === STOP_EVENT ? ["echo", JSON.stringify({ systemMessage })] : ["true"];
  const run = [...program, ...argumentsFor(agent, steer)];
  return `${shellLine(run)} 2>/dev/null || ${shellLine(fallback)}`;
}

export const withoutFallback = (line: string): string => line.replace(FALLBACK, "");

/** Whether a line runs our hook, alone or among commands of the user's. */
export function runsOwnHook(line: unknown): boolean {
  if (typeof line !== "string") return false;
  return stepsOf(inPosixSpelling(line)).some(
    ({ program, args }) => program !== "echo" && HOOK_RUN.test([program, ...args].join(" ")),
  );
}

/** Whether a line holds nothing of the user's: no other command, wrapper, variable, redirection or comment. */
export function isOnlyOwnHook(line: unknown): boolean {
  if (typeof line !== "string" || !runsOwnHook(line)) return false;
  const bare = inPosixSpelling(withoutFallback(line).trim());
  if (bare.includes("$(") || /[;&|<>()#=`\n]/.test(bare.replace(QUOTED, ""))) return false;
  const words = bare.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g) ?? [];
  return OWN_WORDS.test(words.map((word) => word.replace(/["']/g, "")).join("\n"));
}
