import type { HookRules, SettingsFile } from "../../../core/install.js";
import { type HookRepair, hooksIn } from "../../hooks.js";
import { endOf, nodeAt, repeatedKeys, splice } from "../json-text.js";
import { parseSettings } from "../load.js";
import type { TextEdit } from "../syntax/fault.js";
import { mendPunctuation } from "./punctuation.js";

const MAX_STEPS = 200;

function repairHook(text: string, repair: HookRepair): TextEdit | undefined {
  const node = nodeAt(text, repair.at);
  if (!node) return undefined;
  if (repair.edit === "rename") {
    const key = node.parent?.children?.[0] ?? node;
    return { text: splice(text, key.offset, endOf(key), `"${repair.to}"`), change: `spell a hook event ${repair.to}` };
  }
  if (repair.edit === "add_type") {
    const gap = /^\s*/.exec(text.slice(node.offset + 1))?.[0] ?? "";
    return {
      text: splice(text, node.offset + 1, node.offset + 1, `${gap}"type": "command",`),
      change: "give a hook its type",
    };
  }
  const handler = text.slice(node.offset, endOf(node));
  return { text: splice(text, node.offset, endOf(node), `{ "hooks": [${handler}] }`), change: "put a hook in a group" };
}

function nextEdit(text: string, file: SettingsFile, rules: HookRules | undefined): TextEdit | undefined {
  const { data, edit } = parseSettings(text, file);
  if (edit) return edit;
  if (!data) return file.syntax === "json" ? mendPunctuation(text) : undefined;
  const repair = hooksIn({ ...file, data }, rules).find((hook) => hook.repair)?.repair;
  return repair && file.syntax === "json" ? repairHook(text, repair) : undefined;
}

/** With a key twice, the mended file would parse and lose the first of them in silence. */
function isSound(text: string, file: SettingsFile): boolean {
  return !parseSettings(text, file).fault && (file.syntax !== "json" || repeatedKeys(text).length === 0);
}

/** Edits the text in place, so that all else in it stays as it is. No edit is offered unless the result is sound. */
export function mend(
  original: string,
  file: SettingsFile,
  rules: HookRules | undefined,
): { text: string; changes: string[] } {
  let text = original;
  const changes: string[] = [];
  for (let step = nextEdit(text, file, rules); step && changes.length < MAX_STEPS; step = nextEdit(text, file, rules)) {
    text = step.text;
    changes.push(step.change);
  }
  return changes.length > 0 && isSound(text, file) ? { text, changes } : { text: original, changes: [] };
}
