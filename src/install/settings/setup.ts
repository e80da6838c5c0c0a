import type { Environment } from "../../core/environment.js";
import type { Install, Objection, Setup } from "../../core/install.js";
import { type LoadedFile, loadSettings, parsedFiles } from "./load.js";

export interface JudgedFile extends LoadedFile {
  /** The agent does not open the file, since its project is not trusted. */
  skipped: boolean;
  objections: Objection[];
}

/** `settings` holds the files that are in effect, and `files` every file that exists. */
export interface LoadedSetup extends Setup {
  files: readonly JudgedFile[];
}

export const isVoided = ({ objections }: JudgedFile): boolean => objections.some(({ effect }) => effect === "voided");

/** While a file does not load, what the others lack may be in it. */
export const allSettingsLoad = ({ files }: LoadedSetup): boolean =>
  files.every((file) => file.skipped || (file.data && !isVoided(file)));

const misreadingsIn = ({ misread }: LoadedFile): Objection[] =>
  misread ? [{ effect: "dropped", cause: `on line ${misread.line}, ${misread.cause}`, remedy: misread.remedy }] : [];

/** Applies an agent's own rules to its files. */
export function judgeSetup(
  install: Install,
  loaded: readonly LoadedFile[],
  place: Omit<Setup, "settings">,
): LoadedSetup {
  const parsed = { ...place, settings: parsedFiles(loaded) };
  const isRead = (file: LoadedFile): boolean => install.reads?.(file, parsed) ?? true;
  const read = { ...place, settings: parsedFiles(loaded.filter(isRead)) };
  const files = loaded.map((file): JudgedFile => {
    const skipped = !isRead(file);
    if (!file.data || skipped) return { ...file, skipped, objections: [] };
    const objections = install.validate?.({ ...file, data: file.data }, read) ?? [];
    return { ...file, skipped, objections: [...objections, ...misreadingsIn(file)] };
  });
  const settings = parsedFiles(files.filter((file) => !file.skipped && !isVoided(file)));
  return {
    ...place,
    files,
    settings: settings.map((file) => ({ ...file, data: install.effectiveData?.(file, read) ?? file.data })),
  };
}

export function loadSetup(install: Install, env: Environment, workspace: string, version?: string): LoadedSetup {
  return judgeSetup(install, loadSettings(install.settingsFiles(env, workspace, version)), { env, workspace, version });
}
