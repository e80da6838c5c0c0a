import type { EventOf } from "../../core/event.js";

const NOT_FOUND_STATUS = 127;
/** What a shell, an interpreter or a compiler prints, as against a sentence that the hook's author wrote. */
const CRASHES = [
  /^Traceback |^\s{1,8}at \S|^panic: |\b\w{0,40}(?:Error|Exception)\b:/m,
  /: line \d{1,6}: |^\S{0,40}sh: |\S:\d{1,6}:\d{1,6}: |^package \S{1,200}$/m,
  /\bnot found\b|No such file|Permission denied|\bfatal\b|Segmentation fault|\b(?:failed to|could not|unable to) /i,
];

/** How a hook failed. One that exits 1 to show a warning has not crashed. */
export function failureOf({ timedOut, exitCode, message }: EventOf<"hook">): string {
  if (timedOut) return "timeout";
  if (exitCode === NOT_FOUND_STATUS) return "not_found";
  if (!message?.trim()) return "unknown";
  return CRASHES.some((sign) => sign.test(message.slice(0, 2000))) ? "crash" : "message";
}
