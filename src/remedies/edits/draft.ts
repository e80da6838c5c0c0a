import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { caught, DoctorError, FileError, leftAlone } from "../../core/errors.js";
import { type EditableFile, readEditable } from "../../install/settings/editable-file.js";
import { repeatedKeys } from "../../install/settings/json-text.js";
import { describeFault, parseSettings } from "../../install/settings/load.js";
import { foldersUpFrom, isWritable, realLocation } from "../../io/files.js";
import { replaceFile, requireReplaceable } from "../../io/replace-file.js";
import { writeAtomically } from "../../io/write.js";
import { getOrAdd } from "../../util/collections.js";
import { hasSetting, settingsOf } from "../fragment.js";
import { says } from "../instructions.js";
import type { Applied, FilePreparation, Journal } from "../journal.js";
import { withContainersRestored, withoutSetting, withSetting } from "./json.js";
import { withLines, withoutLines, withoutOpening } from "./lines.js";

/** Edits of a workspace's files and of its journal. Nothing is written until all of them have been worked out. */

const NO_SETTINGS = "{}\n";
const READABLE_BY_ALL = 0o644;

export interface DraftFile extends EditableFile {
  /** Undefined if the file is to be absent. */
  after: string | undefined;
  /** How many folders above it go with it. */
  newFolders: number;
}

export interface DraftEdits {
  journal: Journal;
  /** By their real place, since CLAUDE.md is often a link to AGENTS.md. */
  files: Map<string, DraftFile>;
}

const isJson = (target: string): boolean => target.endsWith(".json");
const placeOf = ({ workspace }: Journal, target: string): string => realLocation(join(workspace, target));
const missingFolders = (path: string): number => foldersUpFrom(dirname(path)).findIndex((folder) => existsSync(folder));

function fileAt({ journal, files }: DraftEdits, target: string): DraftFile {
  return getOrAdd(files, placeOf(journal, target), () => {
    const path = join(journal.workspace, target);
    const nearest = foldersUpFrom(dirname(path))[missingFolders(path)] ?? "";
    if (existsSync(path)) requireReplaceable(path);
    else if (!lstatSync(realLocation(nearest)).isDirectory() || !isWritable(nearest))
      throw leftAlone(path, `${nearest} is no folder that can be written to`);
    const file = readEditable(path);
    return { ...file, after: file.bytes && file.text, newFolders: 0 };
  });
}

function settingsIn(text: string, path: string) {
  const syntax = isJson(path) ? "json" : "toml";
  const { data, fault } = parseSettings(text, {
    path,
    syntax,
    scope: "project",
    allows: ["comments", "trailing commas"],
  });
  if (fault) throw new DoctorError(describeFault(fault));
  if (syntax === "json" && repeatedKeys(text).length > 0) throw new DoctorError("it has a key twice");
  return data;
}

function addSettings(text: string, remedy: Applied, preparation: FilePreparation): string {
  if (text.trim() === "") preparation.blank = text;
  let edited = text.trim() ? text : NO_SETTINGS;
  for (const setting of settingsOf(remedy)) {
    if (hasSetting(settingsIn(edited, remedy.target), setting)) continue;
    const [next, added] = withSetting(edited, setting, preparation.containers);
    remedy.settings.push(added);
    edited = next;
  }
  return edited;
}

function addLines(text: string, remedy: Applied, preparation: FilePreparation): string {
  const { target } = remedy;
  // Two agents may share a file and a remedy.
  if (target.endsWith(".md") && says(text, remedy)) return text;
  const added = withLines(text, target, remedy.text);
  if (target.endsWith(".md") && !says(added.text, remedy))
    throw new DoctorError("the line would stand within a comment");
  if (target.endsWith(".toml")) {
    settingsIn(text, target);
    if (caught(DoctorError, () => settingsIn(added.text, target)) instanceof DoctorError)
      throw new DoctorError("it sets that key already, to another value");
  }
  remedy.lines = added.lines;
  preparation.opening ||= added.opening;
  return added.text;
}

const groundworkAt = (journal: Journal, target: string): FilePreparation | undefined =>
  journal.files.find((file) => placeOf(journal, file.target) === placeOf(journal, target));

/** Throws a DoctorError, and leaves the draft as it was, if the file cannot take the remedy. */
export function addRemedy(draft: DraftEdits, given: Omit<Applied, "settings">): void {
  const { journal } = draft;
  const { id, target } = given;
  const file = fileAt(draft, target);
  const earlier = groundworkAt(journal, target);
  const fresh = { target, isNew: !file.bytes, newFolders: missingFolders(file.path), opening: "", containers: [] };
  const [remedy, preparation] = [{ ...given, settings: [] }, structuredClone(earlier) ?? fresh];
  const after = caught(DoctorError, () =>
    (isJson(target) ? addSettings : addLines)(file.after ?? "", remedy, preparation),
  );
  if (after instanceof DoctorError) throw leftAlone(file.path, after.message);
  file.after = after;
  journal.files = [...journal.files.filter((one) => one !== earlier), preparation];
  journal.applied = [...journal.applied.filter((one) => one.id !== id), remedy];
}

function withoutGroundwork(text: string, { blank, opening }: FilePreparation): string {
  return blank !== undefined && text.replace("\r", "") === NO_SETTINGS ? blank : withoutOpening(text, opening);
}

export function removeRemedy(draft: DraftEdits, remedy: Applied): void {
  const { journal } = draft;
  const { target, lines, settings } = remedy;
  const file = fileAt(draft, target);
  const preparation = groundworkAt(journal, target);
  const fault = isJson(target) && file.after?.trim() && caught(DoctorError, () => settingsIn(file.after ?? "", target));
  if (fault instanceof DoctorError) throw leftAlone(file.path, fault.message);
  const text = file.after ?? "";
  const bare = lines === undefined ? settings.reduceRight(withoutSetting, text) : withoutLines(text, lines);
  if (lines !== undefined && bare === text && target.endsWith(".md") && says(text, remedy))
    throw leftAlone(file.path, "that line has been edited since, so take it out yourself");
  journal.applied = journal.applied.filter((one) => one !== remedy);
  const isLast = !journal.applied.some((one) => placeOf(journal, one.target) === placeOf(journal, target));
  if (isLast) journal.files = journal.files.filter((one) => one !== preparation);
  if (file.after === undefined || !preparation) return;
  file.after = withContainersRestored(bare, preparation.containers);
  if (!isLast) return;
  file.after = withoutGroundwork(file.after, preparation);
  if (file.after !== "" || !preparation.isNew || lstatSync(file.path).isSymbolicLink()) return;
  [file.after, file.newFolders] = [undefined, preparation.newFolders];
}

export const changedFiles = ({ files }: DraftEdits): DraftFile[] =>
  [...files.values()].filter(({ bytes, text, after }) => after !== (bytes && text));

/** Returns the path of the backup, if there was a file to back up. */
export function writeFile({ path, bytes, mark, after, newFolders }: DraftFile, env: Environment): string | null {
  if (bytes && after !== undefined) return replaceFile(path, bytes, mark + after, env);
  try {
    if (after !== undefined) mkdirSync(dirname(path), { recursive: true });
    else rmSync(path);
    for (const folder of foldersUpFrom(dirname(path)).slice(0, newFolders))
      if (readdirSync(folder).length === 0) rmdirSync(folder);
  } catch (error) {
    throw new FileError("write", path, error);
  }
  if (after !== undefined) writeAtomically(path, after, READABLE_BY_ALL);
  return null;
}
