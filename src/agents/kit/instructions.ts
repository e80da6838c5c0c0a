import { join } from "node:path";
import type { InstructionFile, InstructionGap } from "../../core/install.js";
import { isFile, measureFiles, textIfReadable } from "../../io/files.js";
import { formatBytes, formatCount } from "../../util/format.js";

export const hasText = (path: string): boolean => textIfReadable(path).trim() !== "";

export const pathsIn = (folder: string, names: readonly string[]): string[] => names.map((name) => join(folder, name));

/** Each of the files that exists. */
export function allOf(scope: InstructionFile["scope"], paths: readonly string[]): InstructionFile[] {
  return paths.filter(isFile).map((path) => ({ path, scope }));
}

/** The files that have no gap yet get this one, if there is one. */
export function withGap(files: readonly InstructionFile[], gap: InstructionGap | false | undefined): InstructionFile[] {
  return files.map((file) => (gap && !file.gap ? { ...file, gap } : file));
}

export const hiddenBy = (path: string, remedy = `Move what is needed into ${path}.`): InstructionGap => ({
  kind: "passed_over",
  cause: `${path} is taken in its place`,
  remedy,
});

/** The first of the files that exists, and the others, which it hides. */
export function firstOf(scope: InstructionFile["scope"], paths: readonly string[]): InstructionFile[] {
  const [first, ...others] = allOf(scope, paths);
  if (!first) return [];
  return [
    first,
    ...withGap(others, hiddenBy(first.path, hasText(first.path) ? undefined : "Remove that file, which is empty.")),
  ];
}

/** The file of a folder that the agent takes, or else the one to make. */
export const targetIn = (folder: string, names: readonly string[], usual = "AGENTS.md"): string =>
  pathsIn(folder, names).find(isFile) ?? join(folder, usual);

export const untilTrusted = (remedy: string): InstructionGap => ({
  kind: "untrusted",
  cause: "the workspace is not trusted",
  remedy,
});

/** The files share one limit, so the first that passes it is cut, and those after it are lost. */
export function withinBudget(
  files: readonly InstructionFile[],
  { bytes, name, remedy }: { bytes: number; name: string; remedy(needed: number): string },
): InstructionFile[] {
  const sizeOf = ({ path, gap }: InstructionFile): number => (gap ? 0 : measureFiles([path]).bytes);
  const needed = files.reduce((sum, file) => sum + sizeOf(file), 0);
  const cause = `${name} allows ${formatCount(bytes)} bytes for all such files together, and they have ${formatBytes(needed)}`;
  let left = bytes;
  return files.map((file) => {
    const keptBytes = Math.min(left, sizeOf(file));
    left -= keptBytes;
    return keptBytes === sizeOf(file)
      ? file
      : { ...file, gap: { kind: "cut", cause, remedy: remedy(needed), keptBytes } };
  });
}
