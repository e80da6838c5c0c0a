import type { Action, FileChange, Hunk } from "../../core/event.js";
import { asArray, asObject, asString, type JsonObject } from "../../core/json.js";

const PATCH_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/;
const NEW_START = /^@@ -[\d,]+ \+(\d+)/;

/** The `-` and `+` lines of one hunk of a diff, which starts at line `start` of the new file. Empty if it has none. */
export function hunkOf(lines: readonly unknown[], start?: number): Hunk[] {
  let hunk: Hunk | undefined;
  for (const [index, line] of lines.entries()) {
    if (typeof line !== "string" || (line[0] !== "-" && line[0] !== "+")) continue;
    hunk ??= { removed: "", added: "", line: start === undefined ? undefined : start + index };
    hunk[line[0] === "-" ? "removed" : "added"] += `${line.slice(1)}\n`;
  }
  return hunk ? [hunk] : [];
}

/** The hunks of one file's unified diff. What stands before the first `@@` is its heading. */
export function diffHunks(diff: string): Hunk[] {
  return `\n${diff}`
    .split(/\n(?=@@)/)
    .slice(1)
    .flatMap((hunk) => {
      const start = NEW_START.exec(hunk)?.[1];
      return hunkOf(hunk.split("\n").slice(1), start === undefined ? undefined : Number(start));
    });
}

export function wholeFile(path: string, content: unknown): FileChange {
  return { path, change: "create", whole: true, hunks: [{ removed: "", added: asString(content) ?? "" }] };
}

/** The change of a call that names one file, with the hunks that its result records. */
export function recordedChange(
  action: Action | undefined,
  hunks: Hunk[],
  wholePath?: unknown,
): FileChange[] | undefined {
  const path = asString(wholePath) ?? (action?.type === "edit" ? action.changes[0]?.path : undefined);
  return path === undefined || hunks.length === 0 ? undefined : [{ path, change: "modify", hunks }];
}

export function writeAction(path: unknown, content: unknown): Action {
  return { type: "edit", changes: typeof path === "string" ? [wholeFile(path, content)] : [] };
}

/** A call that replaces text. It spells one pair of texts under these keys, or a list of pairs in `edits`. */
export function replaceAction(path: unknown, input: JsonObject, oldKey: string, newKey: string): Action {
  const hunks = asArray(input.edits ?? [input])
    .map(asObject)
    .map((edit) => ({ removed: asString(edit[oldKey]) ?? "", added: asString(edit[newKey]) ?? "" }));
  return { type: "edit", changes: typeof path === "string" ? [{ path, change: "modify", hunks }] : [] };
}

/** The files that an `apply_patch` envelope changes. */
export function patchAction(patch: unknown): Action {
  const changes: FileChange[] = [];
  for (const section of (asString(patch) ?? "").split(/\n(?=\*\*\* (?!End of File))/)) {
    const [, header, name = ""] = PATCH_HEADER.exec(section) ?? [];
    const path = name.trim();
    // The first hunk of a file may lack its `@@`.
    const hunks = header ? diffHunks(`@@${section}`) : [];
    const last = changes.at(-1);
    if (header === "Add File") changes.push(wholeFile(path, hunks[0]?.added));
    else if (header === "Delete File") changes.push({ path, change: "delete" });
    else if (header === "Update File") changes.push({ path, change: "modify", hunks });
    else if (header && last) Object.assign(last, { path, movedFrom: last.path, hunks });
  }
  return { type: "edit", changes };
}
