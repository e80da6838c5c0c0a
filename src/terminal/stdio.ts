import { fstatSync, writeFileSync } from "node:fs";
import { causeOf, EXIT, errorCode } from "../core/errors.js";
import { safeText } from "../privacy/gate.js";

const STDOUT = 1;

type StreamName = "stdout" | "stderr";

/** Takes the place of the process's own output, for a command that runs inside another program. */
export type Output = Record<StreamName, (data: string | Uint8Array) => void>;

let redirected: Output | undefined;
let stdout: Output["stdout"] | undefined;

export function redirectOutput(output: Output): void {
  [redirected, stdout] = [output, output.stdout];
}

export const isTerminal = (name: StreamName): boolean => !redirected && process[name].isTTY === true;

function endOnError(error: unknown): void {
  // The reader has gone, as after `| head`. The process ends quietly, once its exit status is set.
  if (errorCode(error) === "EPIPE") return void setImmediate(() => process.exit());
  printWarning(`cannot write the output: ${causeOf(error)}`);
  process.exit(EXIT.failed);
}

/** Node's stream to a file takes no notice of a short write, and so would hide a full disk. */
function writeToFile(data: string | Uint8Array): void {
  try {
    writeFileSync(STDOUT, data);
  } catch (error) {
    endOnError(error);
  }
}

function openStdout(): Output["stdout"] {
  if (fstatSync(STDOUT).isFile()) return writeToFile;
  const stream = process.stdout.on("error", endOnError);
  // A log is read without a pause, so all that a slow pipe has not taken would otherwise pile up in memory.
  (stream as { _handle?: { setBlocking?(on: true): void } })._handle?.setBlocking?.(true);
  return (data) => stream.write(data);
}

export function print(data: string | Uint8Array): void {
  stdout ??= openStdout();
  stdout(data);
}

export function printError(text: string): void {
  if (redirected) redirected.stderr(text);
  else process.stderr.write(text);
}

/** A line on stderr, beside the result. */
export function printWarning(text: string): void {
  printError(`agent-doctor: ${safeText(text)}\n`);
}

/** All of standard input. It fails if that has not ended in time. */
export async function readInputWithin(ms: number): Promise<string> {
  const timer = setTimeout(() => process.stdin.destroy(new Error("its input did not end")), ms).unref();
  return String(Buffer.concat(await process.stdin.toArray().finally(() => clearTimeout(timer))));
}
