import type { EventOf } from "../../core/event.js";
import { commandId } from "../../figures/call-id.js";
import { fileName } from "../../util/file-name.js";
import { shortName } from "../../work/names.js";

const SCRIPT = /[^\s"'=;]{1,300}\.(?:sh|bash|py|[cm]?js|ts|rb|ps1)(?=["'\s;]|$)/g;
/** A hook with a status message is logged under the message, and not under its command. */
const STATUS_TEXT = /^[A-Z][a-z]+ [^/\\]*$|(?:\.\.\.|…)$/;
const SHELL_WRAPPER = /^(?:\S*\/)?(?:ba|z)?sh -l?c (["'])(?:[\s\S]*\bexec )?([\s\S]*)\1$/;

/**
 * A hook's script or program, and not the shell that runs it. Null where the log does not give its command.
 * Stored signatures hold digests of the id, so the id never changes: a better name goes into the incident's `subject`.
 */
export function hookId({ name, event }: EventOf<"hook">): string | null {
  if (name === "hook" || name.split(":")[0] === event || STATUS_TEXT.test(name)) return null;
  const command = name.slice(0, 2000);
  const script = command.match(SCRIPT)?.at(-1);
  return script ? shortName(fileName(script)) : commandId(SHELL_WRAPPER.exec(command)?.[2] ?? command);
}
