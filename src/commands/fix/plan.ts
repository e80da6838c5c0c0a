import type { Install } from "../../core/install.js";
import { decodeSettings, type LoadedFile, parseSettings } from "../../install/settings.js";
import { readBytes } from "../../io/files.js";
import { whyNotReplaceable } from "../../io/replace-file.js";
import { mend } from "./mend.js";
import { settingsDiff } from "./settings-diff.js";

export interface Fix {
  path: string;
  changes: string[];
  diff: string;
  /** Set once the fix has been written and read back. */
  backup: string | null;
}

export interface Edit {
  file: LoadedFile;
  before: Buffer;
  after: string;
  fix: Fix;
  /** Why the edit is left to the user, if it is. */
  obstacle?: string;
}

export function planEdit(file: LoadedFile, install: Install): Edit | undefined {
  if (file.agentOwned || file.scope === "managed" || file.unreadable) return undefined;
  const before = readBytes(file.path);
  const { text: original, encoding } = decodeSettings(before);
  if (original.includes("\uFFFD")) return undefined; // Bytes that did not decode would be lost.
  const { text: after, changes } = mend(original, file, install.hookRules);
  if (encoding && !parseSettings(after, file).fault) changes.push(`save it as plain UTF-8, not ${encoding}`);
  if (changes.length === 0) return undefined;
  const fix = { path: file.path, changes, diff: settingsDiff(file.path, original, after), backup: null };
  return { file, before, after, fix, obstacle: whyNotReplaceable(file.path) };
}
