import type { Style } from "./style.js";
export function diffLines(diff: string, style: Style): string[] {
  const paint = (line: string): string =>
    /^\+(?!\+\+ )/.test(line) ? style.green(line) : /^-(?!-- )/.test(line) ? style.red(line) : style.dim(line);
  return diff ? diff.split("\n").map(paint) : [];
}
