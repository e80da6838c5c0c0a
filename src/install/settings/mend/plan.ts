import type { Environment } from "../../../core/environment.js";
import type { ConfigFault, Install, Setup } from "../../../core/install.js";
import { readBytes } from "../../../io/files.js";
import { whyNotReplaceable } from "../../../io/replace-file.js";
import { configFaults } from "../../faults.js";
import { settingsDiff } from "../diff.js";
import { decodeSettings, type LoadedFile, loadSettings, parseSettings } from "../load.js";
import { judgeSetup } from "../setup.js";
import { QUOTING } from "../syntax/common-slips.js";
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

type Place = Omit<Setup, "settings">;

/**
 * In a file that did not parse, an objection is mostly to what was there already. But quotes choose a value's type, so
 * after those any objection may be of our making.
 */
function drawsObjection(file: LoadedFile, after: string, changes: string[], install: Install, place: Place): boolean {
  const objectionsTo = (data: LoadedFile["data"]): number =>
    (data && install.validate?.({ ...file, data }, { ...place, settings: [{ ...file, data }] }).length) ?? 0;
  if (!file.data && !changes.includes(QUOTING)) return false;
  return objectionsTo(parseSettings(after, file).data) > objectionsTo(file.data);
}

export function planEdit(file: LoadedFile, install: Install, place: Place): PlannedFix | undefined {
  if (file.agentOwned || file.scope === "managed" || file.unreadable || file.text !== undefined) return undefined;
  const before = readBytes(file.path);
  const { text: original, encoding } = decodeSettings(before);
  if (original.includes("\uFFFD")) return undefined; // Bytes that did not decode would be lost.
  const { text: after, changes } = mend(original, file, install.hookRules);
  if (encoding && !parseSettings(after, file).fault) changes.push(`save it as plain UTF-8, not ${encoding}`);
  if (changes.length === 0 || drawsObjection(file, after, changes, install, place)) return undefined;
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
  const planned = files.flatMap((file) => planEdit(file, install, { env, workspace }) ?? []);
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
