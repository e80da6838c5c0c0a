import type { Environment } from "../../core/environment.js";
import type { ConfigFault, Install } from "../../core/install.js";
import { readBytes } from "../../io/files.js";
import { whyNotReplaceable } from "../../io/replace-file.js";
import { configFaults } from "../faults.js";
import { decodeSettings, type LoadedFile, loadSettings, parseSettings } from "../settings.js";
import { settingsDiff } from "../settings-diff.js";
import { judgeSetup } from "../setup.js";
import { mend } from "./edits.js";

export interface Fix {
  path: string;
  changes: string[];
  diff: string;
  /** Set once the fix has been written and read back. */
  backup: string | null;
}

export interface PlannedFix {
  file: LoadedFile;
  before: Buffer;
  after: string;
  fix: Fix;
  /** Why the edit is left to the user, if it is. */
  obstacle?: string;
}

export function planEdit(file: LoadedFile, install: Install): PlannedFix | undefined {
  if (file.agentOwned || file.scope === "managed" || file.unreadable || file.text !== undefined) return undefined;
  const before = readBytes(file.path);
  const { text: original, encoding } = decodeSettings(before);
  if (original.includes("\uFFFD")) return undefined; // Bytes that did not decode would be lost.
  const { text: after, changes } = mend(original, file, install.hookRules);
  if (encoding && !parseSettings(after, file).fault) changes.push(`save it as plain UTF-8, not ${encoding}`);
  if (changes.length === 0) return undefined;
  const fix = { path: file.path, changes, diff: settingsDiff(file.path, original, after), backup: null };
  return { file, before, after, fix, obstacle: whyNotReplaceable(file.path) };
}

/** The edits that mend an agent's settings, and the faults that they leave. */
export function planFixes(
  env: Environment,
  install: Install,
  workspace: string,
): { edits: PlannedFix[]; manual: ConfigFault[] } {
  const files = loadSettings(install.settingsFiles(env, workspace));
  const planned = files.flatMap((file) => planEdit(file, install) ?? []);
  const edits = planned.filter(({ obstacle }) => !obstacle);
  const mended = files.map((file): LoadedFile => {
    const edit = edits.find((candidate) => candidate.file === file);
    if (edit) return { ...file, fault: undefined, ...parseSettings(edit.after, file) };
    return file.unreadable ? { ...file, fault: { cause: `it cannot be read: ${file.unreadable}` } } : file;
  });
  const manual = configFaults(judgeSetup(install, mended, { env, workspace }), install).map((fault) => {
    const obstacle = planned.find(({ file }) => file.path === fault.path)?.obstacle;
    return obstacle ? { ...fault, cause: `${fault.cause}. The file was left alone: ${obstacle}` } : fault;
  });
  return { edits, manual };
}
