import { diffLines } from "../../terminal/diff.js";
import { wrapWithPaths } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import type { HookEdit } from "./install.js";

function outcomeOf({ action, path, diff, written, backup, next }: HookEdit): string {
  if (diff === "" && action === "install") return `The hook is in ${path} already.`;
  if (diff === "") return next ? `Nothing was changed in ${path}` : `The hook is not in ${path}`;
  if (!written) return "Nothing has been written.";
  const done =
    action === "install"
      ? "The hook is installed for new sessions."
      : next
        ? "The hook's own entries are removed."
        : "The hook is removed.";
  return backup ? `${done} The earlier file is ${backup}` : done;
}

export function renderHookEdit(edit: HookEdit, style: Style): string[] {
  const sentences = [outcomeOf(edit), edit.next ?? []].flat().flatMap((text) => wrapWithPaths(text, style, ""));
  return [...diffLines(edit.diff, style), ...(edit.diff ? [""] : []), ...sentences];
}
