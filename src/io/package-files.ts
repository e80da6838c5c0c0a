import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The code runs from `dist` or from `src`, and the package's other folders stand beside those. */
function rootAbove(path: string): string {
  const parent = dirname(path);
  return ["dist", "src"].includes(basename(path)) || parent === path ? parent : rootAbove(parent);
}

/** The path of a file that ships with the package. */
export const packageFile = (...segments: string[]): string =>
  join(rootAbove(fileURLToPath(import.meta.url)), ...segments);

/** The sessions that ship with the package, laid out as `--state-dir` expects. */
export const examplesFolder = (): string => packageFile("examples");
