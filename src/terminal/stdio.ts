import { fstatSync, writeSync } from "node:fs";
import { safeText } from "../privacy/gate.js";

/** Writes to pipes and files directly. Loading Node's streams would add nearly a tenth to a short run. */

const STDOUT = 1;
const FDS = { stdout: STDOUT, stderr: 2 };

/** Takes the place of the process's own output, for a command that runs inside another program. */
export type Output = Record<keyof typeof FDS, (data: string | Uint8Array) => void>;

let redirected: Output | undefined;
let onError: ((error: Error) => void) | undefined;
let streaming = false;

function isDevice(fd: number): boolean {
  try {
    return fstatSync(fd).isCharacterDevice();
  } catch {
    return true; // Closed: Node's stream knows what to do.
  }
}

export function redirectOutput(output: Output): void {
  redirected = output;
}

export function isTerminal(name: keyof typeof FDS): boolean {
  return !redirected && isDevice(FDS[name]) && process[name].isTTY === true;
}

export function onStdoutError(listener: (error: Error) => void): void {
  onError = listener;
}

/** From here on all output goes through the stream, so that it stays in order. */
export function stdoutStream(): NodeJS.WriteStream {
  if (!streaming && onError) process.stdout.on("error", onError);
  streaming = true;
  return process.stdout;
}

function writeStdout(data: string | Uint8Array): void {
  let rest = typeof data === "string" ? Buffer.from(data) : data;
  try {
    if (!streaming && !isDevice(STDOUT)) while (rest.length > 0) rest = rest.subarray(writeSync(STDOUT, rest));
  } catch {
    // The stream waits for a full pipe, and reports any other failure.
  }
  if (rest.length > 0) stdoutStream().write(rest);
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
