import { existsSync, lstatSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { applyPatch, createTwoFilesPatch, parsePatch, type StructuredPatch } from "diff";
import { causeOf, DoctorError } from "../../core/errors.js";
import { readBytes, readText } from "../../io/files.js";
import { byText } from "../../util/collections.js";

const NO_FILE = "/dev/null";
const OFF_LIMITS = /^(?:|\.|\.\.|\.git|node_modules)$/i;
const NOT_TEXT_EDIT = /^(?:rename from|copy from|old mode|new file mode 1[26]0000|GIT binary patch|Binary files)\b/m;

/** One file of a tree before and after a patch. Undefined where it does not exist. */
export interface FileEdit {
  /** From the tree's root, with forward slashes. */
  path: string;
  before?: string;
  after?: string;
}

export interface Candidate {
  /** The patch file. */
  path: string;
  edits: FileEdit[];
}

/** As `git apply` and `patch -p1` take it. */
export function unifiedDiff(path: string, before?: string, after?: string): string {
  const [from, to] = [before === undefined ? NO_FILE : `a/${path}`, after === undefined ? NO_FILE : `b/${path}`];
  const patch = createTwoFilesPatch(from, to, before ?? "", after ?? "", undefined, undefined, { context: 3 });
  return patch.slice(patch.indexOf("--- "));
}

function pathInside(root: string, name: string): string {
  const path = name.replace(/^[ab]\//, "");
  const parts = path.split(/[/\\]/);
  if (isAbsolute(path) || parts.some((part) => OFF_LIMITS.test(part))) throw new Error(`${path} is outside the source`);
  const isLink = (_: string, index: number): boolean =>
    lstatSync(join(root, ...parts.slice(0, index + 1)), { throwIfNoEntry: false })?.isSymbolicLink() === true;
  if (parts.some(isLink)) throw new Error(`${path} is behind a symbolic link`);
  return parts.join("/");
}

function editOf(patch: StructuredPatch, root: string): FileEdit {
  const { oldFileName = NO_FILE, newFileName = NO_FILE } = patch;
  const path = pathInside(root, newFileName === NO_FILE ? oldFileName : newFileName);
  const before = existsSync(join(root, path)) ? readBytes(join(root, path)).toString() : undefined;
  if (oldFileName === NO_FILE && before !== undefined) throw new Error(`it creates ${path}, which exists`);
  const after = applyPatch(before ?? "", patch);
  if (after === false) throw new Error(`it does not apply to ${join(root, path)}`);
  return { path, before, after: newFileName === NO_FILE ? undefined : after };
}

/** Works out in memory what a patch would do to a tree. */
export function readCandidate(path: string, root: string): Candidate {
  const text = readText(path);
  try {
    if (NOT_TEXT_EDIT.test(text))
      throw new Error("only edits to text are taken, not renames, modes, links or binaries");
    const patches = parsePatch(text).filter(({ hunks }) => hunks.length > 0);
    const edits = patches.map((patch) => editOf(patch, root)).filter(({ before, after }) => before !== after);
    if (edits.length === 0) throw new Error("it is not a unified diff, or changes nothing");
    if (new Set(edits.map((edit) => edit.path)).size < edits.length) throw new Error("it changes one file twice");
    return { path, edits: edits.sort(byText(({ path }) => path)) };
  } catch (error) {
    throw new DoctorError(`cannot use ${path}: ${causeOf(error)}`);
  }
}
