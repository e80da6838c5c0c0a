import { fstatSync, writeSync } from "node:fs";
import { causeOf, DoctorError, errorCode } from "../core/errors.js";
import { whenReady } from "../io/files.js";
import { safeText } from "../privacy/gate.js";

/** Writes to pipes and files directly. Loading Node's streams would add nearly a tenth to a short run. */

const FDS = { stdout: 1, stderr: 2 };

/** Takes the place of the process's own output, for a command that runs inside another program. */
export type Output = Record<keyof typeof FDS, (data: string | Uint8Array) => void>;

let redirected: Output | undefined;

export function redirectOutput(output: Output): void {
  redirected = output;
}

export function isTerminal(name: keyof typeof FDS): boolean {
  return !redirected && fstatSync(FDS[name]).isCharacterDevice() && process[name].isTTY === true;
}

function writeStdout(data: string | Uint8Array): void {
  if (isTerminal("stdout")) return void process.stdout.write(data);
  try {
    for (let rest = Buffer.from(data); rest.length > 0; )
      rest = rest.subarray(whenReady(() => writeSync(FDS.stdout, rest)));
  } catch (error) {
    if (errorCode(error) !== "EPIPE") throw new DoctorError(`cannot write the output: ${causeOf(error)}`);
    // The reader has gone, as after `| head`. The process ends quietly, once its exit status is set.
    setImmediate(() => process.exit());
  }
}

export function print(data: string | Uint8Array): void {
  (redirected?.stdout ?? writeStdout)(data);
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
export function readInputWithin(ms: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const timer = setTimeout(() => process.stdin.destroy(new Error("its input did not end")), ms).unref();
    process.stdin.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
    process.stdin.on("end", () => {
      clearTimeout(timer);
      resolve(Buffer.concat(chunks).toString());
    });
  });
}
