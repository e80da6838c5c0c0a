import type { Environment } from "../../core/environment.js";
import { type Content, writeAtomically } from "../../io/write.js";
import { outputPath } from "../../sessions/output-file.js";
import { print } from "../../terminal/stdio.js";
import { isStdout } from "./parameters.js";

/** Where `--out` leads: a checked, absolute path, or `-` for standard output. */
export function destinationOf(out: string, env: Environment, inputs: readonly string[]): string {
  return isStdout(out) ? "-" : outputPath(out, env, inputs);
}

/** Returns the number of bytes written. */
export function writeOutput(destination: string, content: Content): number {
  let bytes = 0;
  const produce = (write: (data: string | Uint8Array) => void): void => {
    const counted: typeof write = (data) => {
      bytes += Buffer.byteLength(data);
      write(data);
    };
    if (typeof content === "function") content(counted);
    else counted(content);
  };
  if (destination === "-") produce(print);
  else writeAtomically(destination, produce);
  return bytes;
}
