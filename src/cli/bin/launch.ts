import { readFileSync } from "node:fs";
import { Script } from "node:vm";

type Program = typeof import("../../program.js");

function readCodeCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/**
 * Loads the bundle with the code that the build compiled for it, which takes a third of the time of `require`.
 * Any other Node finds no cache and compiles the source as usual: V8's own check cannot tell all its builds apart.
 */
export function loadProgram(): { program: Program; script: Script; cachePath: string } {
  const filename = `${__dirname}/program.js`;
  const cachePath = `${__dirname}/program-${process.version}-${process.platform}-${process.arch}.cache`;
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData: readCodeCache(cachePath) });
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, require, filename);
  return { program: bundle.exports as Program, script, cachePath };
}

/** Lets pending output drain, which `process.exit` would not. */
export function setExitStatus(status: number): void {
  process.exitCode = status;
}
