import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { caught, DoctorError, FileError } from "../../core/errors.js";
import type { Problem } from "../../core/runbook.js";
import type { Unreadable } from "../../core/session.js";
import { readText } from "../../io/files.js";
import { writeAtomically } from "../../io/write.js";
import type { RunbookFolder } from "../../runbooks/library.js";
import {
  findRunbookFile,
  loadRunbooks,
  type RunbookFile,
  runbookFiles,
  runbookFolders,
} from "../../runbooks/library.js";
import { METRICS, type MetricType } from "../../runbooks/metrics.js";
import { requireRunbookName, scaffold } from "../../runbooks/scaffold.js";

export interface RunbookList {
  runbooks: (RunbookFile & { summary: string; categories: string[]; checks: number; manual_steps: number })[];
  /** In rising precedence. */
  folders: ReturnType<typeof runbookFolders>;
  unreadable: Unreadable[];
}

export interface RunbookReview {
  valid: boolean;
  runbooks: (RunbookFile & { errors: Problem[]; warnings: Problem[] })[];
  unreadable: Unreadable[];
}

export interface MetricRow {
  name: string;
  type: MetricType;
  /** `session`, or the kind of incident on each of which a check is tried. */
  of: string;
  meaning: string;
  /** Where `coverage.not_recorded` has this, the metric is not evaluated. */
  needs: string | null;
}

export async function listRunbooks(env: Environment): Promise<RunbookList> {
  const { runbooks, unreadable } = await loadRunbooks(env);
  const rows = runbooks.map(({ name, source, path, summary, checks, manual }) => ({
    name,
    source,
    path,
    summary,
    categories: [...new Set(checks.map((check) => check.category))],
    checks: checks.length,
    manual_steps: manual.length,
  }));
  return { runbooks: rows, folders: runbookFolders(env), unreadable };
}

export function showRunbook(env: Environment, nameOrPath: string): RunbookFile & { text: string } {
  const file = findRunbookFile(nameOrPath, env);
  return { ...file, text: readText(file.path) };
}

/** Writes a draft in the working folder, or a live runbook in one of the two that are loaded. */
export function newRunbook(env: Environment, { name, to }: { name: string; to?: RunbookFolder }): RunbookFile {
  requireRunbookName(name);
  const path = join(to ? runbookFolders(env)[to] : env.cwd, `${name}.md`);
  const taken = runbookFiles(env).find((file) => file.name.toLowerCase() === name);
  if (taken) throw new DoctorError(`the runbook ${name} exists already: ${taken.path}`);
  if (lstatSync(path, { throwIfNoEntry: false })) throw new DoctorError(`will not write ${path}: it exists already`);
  writeAtomically(path, scaffold(name));
  return { name, path, source: to ?? "path" };
}

/** Every mistake in these runbooks, or in all that would be loaded. */
export async function checkRunbooks(env: Environment, namesOrPaths: readonly string[]): Promise<RunbookReview> {
  const { parseRunbook } = await import("../../runbooks/parse.js");
  const unreadable: Unreadable[] = [];
  const named = namesOrPaths.map((one) => findRunbookFile(one, env));
  const runbooks = (named.length > 0 ? named : runbookFiles(env, unreadable)).flatMap((file) => {
    const text = caught(FileError, () => readText(file.path));
    if (text instanceof FileError) {
      unreadable.push({ path: file.path, error: text.reason });
      return [];
    }
    const { runbook, errors } = parseRunbook(file.name, text);
    return { ...file, errors, warnings: runbook.warnings };
  });
  return {
    valid: unreadable.length === 0 && runbooks.every(({ errors }) => errors.length === 0),
    runbooks,
    unreadable,
  };
}

export function listMetrics(): { metrics: MetricRow[] } {
  return {
    metrics: METRICS.map(({ name, type, kind, meaning, needs }) => ({
      name,
      type,
      of: kind ?? "session",
      meaning,
      needs: needs ?? null,
    })),
  };
}
