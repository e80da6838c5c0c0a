import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { DoctorError } from "../../core/errors.js";
import { asObject, isObject, parseJson } from "../../core/json.js";
import { readBytes, readText } from "../../io/files.js";
import { writeAtomically } from "../../io/write.js";
import { sha256 } from "../../util/digest.js";
import type { SkillFile } from "./contents.js";

/** Records what was written, which is how a user's edit is told from an older version. */
const RECEIPT = ".installed.json";
const FORMAT_VERSION = 1;
/** A receipt can name nothing outside its folder. */
const OWN_NAME = /^(?:(?:references|scripts)\/)?\w[\w.-]*$/;

/** `kept`: the user has changed it, so it is left alone. */
type FileAction = "created" | "updated" | "unchanged" | "removed" | "kept";

export interface FileChange {
  name: string;
  action: FileAction;
}

function readReceipt(folder: string): Map<string, unknown> | undefined {
  const path = join(folder, RECEIPT);
  if (!existsSync(path)) return undefined;
  const { format_version, files } = asObject(parseJson(readText(path)));
  if (format_version !== FORMAT_VERSION || !isObject(files))
    throw new DoctorError(`cannot read ${path}: it is damaged, or from a later version. Move its folder away first.`);
  return new Map(Object.entries(files).filter(([name]) => OWN_NAME.test(name)));
}

function actionFor(path: string, wanted: SkillFile | undefined, recorded: unknown): FileAction | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return wanted && "created";
  if (!stats.isFile()) return "kept";
  const found = sha256(readBytes(path));
  if (wanted && found === sha256(wanted.text)) return "unchanged";
  return found !== recorded ? "kept" : wanted ? "updated" : "removed";
}

function removeIfEmpty(folder: string): void {
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && readdirSync(folder).length === 0)
    rmdirSync(folder);
}

function writeReceipt(folder: string, hashes: ReadonlyMap<string, unknown>): void {
  const path = join(folder, RECEIPT);
  const receipt = { format_version: FORMAT_VERSION, files: Object.fromEntries(hashes) };
  if (hashes.size > 0) writeAtomically(path, `${JSON.stringify(receipt, null, 2)}\n`);
  else rmSync(path, { force: true });
}

/** Whether the folder holds a skill that this tool did not put there. */
export function isForeign(folder: string): boolean {
  return existsSync(join(folder, "SKILL.md")) && !existsSync(join(folder, RECEIPT));
}

/** Makes a folder hold `files`, as far as that touches nothing of the user's. With no files, it uninstalls. */
export function syncSkill(folder: string, files: readonly SkillFile[], dryRun: boolean): FileChange[] {
  const hashes = readReceipt(folder) ?? new Map<string, unknown>();
  const wanted = new Map(files.map((file) => [file.name, file]));
  const names = [...new Set([...wanted.keys(), ...hashes.keys()])];
  const plan = names.map((name) => ({
    name,
    action: actionFor(join(folder, name), wanted.get(name), hashes.get(name)),
  }));
  const changes = plan.flatMap(({ name, action }) => (action ? { name, action } : []));
  if (dryRun || names.length === 0) return changes;

  // A first install that is cut short must not look like someone else's skill.
  if (hashes.size === 0) writeReceipt(folder, new Map(files.map(({ name, text }) => [name, sha256(text)])));
  for (const { name, action } of plan) {
    const [path, file] = [join(folder, name), wanted.get(name)];
    if (action === "kept") continue;
    if (file) {
      if (action !== "unchanged") writeAtomically(path, file.text, file.executable ? 0o700 : 0o600);
      hashes.set(name, sha256(file.text));
    } else {
      rmSync(path, { force: true });
      removeIfEmpty(dirname(path));
      hashes.delete(name);
    }
  }
  writeReceipt(folder, hashes);
  removeIfEmpty(folder);
  return changes;
}
