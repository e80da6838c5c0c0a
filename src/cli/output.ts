import type { Reply } from "../commands/kit/command.js";
import { causeOf, DoctorError, EXIT, errorCode, UsageError } from "../core/errors.js";
import { safeData, safeJsonParts, safeText } from "../privacy/gate.js";
import { print, printError, printWarning } from "../terminal/stdio.js";
import { terminalStyle } from "../terminal/style.js";

/** The one place where a result reaches the terminal. Returns the exit status. */
export function printReply(
  { result, render, warning, warnings = [], exitCode = EXIT.answered }: Reply,
  asJson: boolean,
): number {
  warnings.forEach(printWarning);
  if (result === undefined) return exitCode;
  if (asJson || !render) {
    for (const part of safeJsonParts(result)) print(part);
    print("\n");
  } else {
    const text = render(safeData(result), terminalStyle()).join("\n");
    if (text !== "") print(`${text}\n`);
  }
  if (warning) printWarning(warning);
  return exitCode;
}

/** Says what failed, without a stack trace. Returns the exit status. */
export function printFailure(program: string, error: unknown): number {
  const path = error instanceof Error && "path" in error ? `${String(error.path)}: ` : "";
  const unexpected = errorCode(error) ? `${path}${causeOf(error)}` : `internal error: ${causeOf(error)}`;
  printError(`${program}: ${safeText(error instanceof DoctorError ? error.message : unexpected)}\n`);
  return error instanceof UsageError ? EXIT.usage : EXIT.failed;
}
