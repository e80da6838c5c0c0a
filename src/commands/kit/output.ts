import type { Environment } from "../../core/environment.js";
import { streamAtomically, type Write } from "../../io/write.js";
import { outputPath } from "../../sessions/output-file.js";
import { print } from "../../terminal/stdio.js";
import { isStdout } from "./parameters.js";

/** Where `--out` leads: a checked, absolute path, or `-` for standard output. */
export function destinationOf(out: string, env: Environment, inputs: readonly string[]): string {
  return isStdout(out) ? "-" : outputPath(out, env, inputs);
}

/** Returns the number of bytes written. */
export async function writeOutput(destination: string, produce: (write: Write) => void): Promise<number> {
  let bytes = 0;
  const produceCounted = (write: Write): void =>
    produce((data) => {
      bytes += Buffer.byteLength(data);
      write(data);
    });
  if (destination === "-") produceCounted(print);
  else await streamAtomically(destination, produceCounted);
  return bytes;
}
