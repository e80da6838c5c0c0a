import { basename, dirname, join } from "node:path";
import type { Objection } from "../../core/install.js";
import { backupsOf } from "../../io/backups.js";
import { listFolder, measureFiles } from "../../io/files.js";
import { doctorCommand } from "../../sessions/read.js";
import { formatBytes } from "../../util/format.js";
import { isOlder } from "../../util/versions.js";
import { commandFault } from "../programs.js";
import type { JudgedFile } from "../settings/setup.js";
import type { SyntaxFault } from "../settings/syntax/fault.js";
import { type Advice, type ExaminedInstall, failure, type LayerCheck, lookAt } from "./check.js";

const CUT_SHORT = /closing (?:brace|bracket) is missing|not closed|is empty|value is missing|NUL/;

/** Offers `fix` only where it would change one of these files. */
export function editAdvice(paths: readonly string[], subject: ExaminedInstall, byHand?: string): Advice {
  const { runtime, env, workspace, mendable } = subject;
  if (!paths.some((path) => mendable.has(path))) return byHand ?? "Edit the file.";
  const words = ["fix", runtime.name, ...(workspace === env.cwd ? [] : ["--workspace", workspace])];
  return {
    next: byHand ? `${byHand} Or preview a repair.` : "Edit the file, or preview a repair.",
    command: doctorCommand(words, env),
  };
}

/** The latest copy that the agent, an editor or `fix` has kept of a file. */
function latestBackup(path: string, { install, env }: ExaminedInstall): string | undefined {
  const isBackup = (name: string): boolean => name.startsWith(`${basename(path)}.`) && /\.(?:backup|bak)\b/.test(name);
  return [dirname(path), join(install.configRoot(env), "backups")]
    .flatMap((folder) => listFolder(folder).flatMap(({ name }) => (isBackup(name) ? join(folder, name) : [])))
    .concat(backupsOf(path, env) ?? [])
    .map((backup) => ({ backup, ...measureFiles([backup]) }))
    .filter(({ bytes }) => bytes > 0)
    .sort((a, b) => b.modifiedAt - a.modifiedAt)[0]?.backup;
}

function syntaxAdvice(
  { path, agentOwned }: JudgedFile,
  { cause, remedy }: SyntaxFault,
  subject: ExaminedInstall,
): Advice {
  const backup = agentOwned || CUT_SHORT.test(cause) ? latestBackup(path, subject) : undefined;
  if (backup)
    return editAdvice([path], subject, `It may have been cut short. Keep a copy, and restore the backup ${backup}.`);
  if (agentOwned) return "The agent writes this file. Move it aside, and the agent will make a new one.";
  const byHand = CUT_SHORT.test(cause)
    ? `${remedy ?? "Edit the file."} If it was cut short, restore it from a backup.`
    : remedy;
  return editAdvice([path], subject, byHand);
}

function checkObjection(
  { effect, cause, remedy, since }: Objection,
  path: string,
  subject: ExaminedInstall,
): LayerCheck {
  const { runtime, version } = subject;
  if (isOlder(version, since)) {
    const detail = `${path}: ${cause}. ${runtime.title} ${since} refuses this; ${version} may still accept it`;
    return { layer: "settings", status: "warn", path, detail, next: remedy };
  }
  const outcome = {
    refused: `. ${runtime.title} will not start`,
    voided: `. ${runtime.title} ignores the whole file`,
    dropped: "",
  };
  const detail = `${path}: ${cause}${outcome[effect]}`;
  const confidence = effect === "dropped" ? "medium" : "high";
  return failure("settings", confidence, detail, remedy ?? editAdvice([path], subject), { path });
}

function checkFile(file: JudgedFile, subject: ExaminedInstall): LayerCheck[] {
  const { path, fault, unreadable, encoding, objections } = file;
  const about = { layer: "settings", path } as const;
  if (file.skipped) {
    const detail = `${path} is ignored while its project is not trusted${fault ? `, and does not parse: ${fault.cause}` : ""}`;
    return [{ ...about, status: fault ? "warn" : "info", detail }];
  }
  if (unreadable) return [failure("settings", "high", `${path}: ${unreadable}`, lookAt(path), { path })];
  if (fault) {
    const { line, column, cause } = fault;
    const place = line === undefined ? path : `${path}:${line}:${column}`;
    return [
      failure("settings", "high", `${place}: ${cause}`, syntaxAdvice(file, fault, subject), { path, line, column }),
    ];
  }
  if (objections.length > 0) return objections.map((objection) => checkObjection(objection, path, subject));
  if (!encoding) return [{ ...about, status: "ok", detail: `${path} parses` }];
  const detail = `${path} is saved as ${encoding}, which some versions refuse`;
  const advice = editAdvice([path], subject, "Save it as plain UTF-8.");
  return [failure("settings", "low", detail, advice, { path, status: "warn" })];
}

/** Commands that the settings name, such as the one that prints an API key. None is run. */
export function checkHelpers(layer: "auth" | "settings", subject: ExaminedInstall): LayerCheck[] {
  return (subject.install.helpers?.(subject) ?? []).flatMap((helper) => {
    const found = helper.layer === layer ? commandFault(helper.value, subject.install, subject) : undefined;
    if (!found) return [];
    const detail = `${helper.key} in ${helper.source}: ${found.path} ${found.fault}`;
    return failure(layer, "high", detail, "Restore the program and make it executable, or remove the setting.");
  });
}

function overgrownFiles({ install, env }: ExaminedInstall): LayerCheck[] {
  return (install.growingFiles?.(env) ?? []).flatMap(({ path, limit, holds, remedy }): LayerCheck[] => {
    const { bytes } = measureFiles([path]);
    const detail = `${path} has grown to ${formatBytes(bytes)}: ${holds}`;
    return bytes > limit ? [{ layer: "settings", status: "warn", path, detail, next: remedy }] : [];
  });
}

function newerThanTried({ install, runtime, version }: ExaminedInstall): LayerCheck[] {
  const majorOf = (name = ""): number => Number.parseInt(name, 10);
  const tried = install.triedVersions?.findLast((one) => majorOf(one) <= majorOf(version));
  if (!isOlder(tried, version)) return [];
  const detail = `judged by the rules of ${runtime.title} ${tried}; ${version} may accept more`;
  return [{ layer: "settings", status: "info", detail }];
}

export function checkSettings(subject: ExaminedInstall): LayerCheck[] {
  const overgrown = overgrownFiles(subject);
  // The agent can read a file that is too large to be read here.
  const files = subject.files.filter(
    ({ path, unreadable }) => !(unreadable && overgrown.some((one) => one.path === path)),
  );
  const checks = [
    ...files.flatMap((file) => checkFile(file, subject)),
    ...checkHelpers("settings", subject),
    ...overgrown,
  ];
  return checks.length > 0
    ? [...checks, ...newerThanTried(subject)]
    : [{ layer: "settings", status: "info", detail: "no files: the defaults apply" }];
}
