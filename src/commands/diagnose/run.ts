import { resolve } from "node:path";
import { agentsIn } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import { type Finding, sumWaste, type Waste } from "../../core/finding.js";
import type { Unreadable } from "../../core/session.js";
import { examine, prepareScan, type ReadingOptions } from "../../diagnosis/examine.js";
import { type DiagnosedSession, topmost } from "../../diagnosis/families.js";
import { examineInstall } from "../../diagnosis/install.js";
import { admitScope, checkScope, type Scope, type ScopeOptions } from "../../diagnosis/scope.js";
import { type SessionSummary, summarize, type Totals, totalsOf } from "../../diagnosis/summary.js";
import { packageFile } from "../../io/package-files.js";
import { loadRunbooks } from "../../runbooks/library.js";
import { isoTime } from "../../util/format.js";
import type { LockReport } from "../lock/run.js";

export interface DiagnoseOptions extends ScopeOptions, ReadingOptions {
  /** A file of signatures to hide. */
  baseline?: string;
  /** A file in which to record the signatures that were found. */
  writeBaseline?: string;
  /** Leaves `sessions` empty, for a reader that does not list them. */
  withoutSessions?: boolean;
}

export interface Diagnosis {
  /** By severity, then by cost. */
  findings: Finding[];
  sessions: SessionSummary[];
  scope: Scope;
  totals: Totals;
  /** Of all the findings together. No response is in it twice. */
  waste: Waste;
  /** For each selected session: who has it open, and how to resume it. */
  locks: LockReport[];
  /** Logs, folders and runbooks that could not be read. */
  unreadable: Unreadable[];
  baseline: { hidden: number; written: string | null };
  /** The folders in which sessions were looked for. */
  roots: string[];
  /** The sessions are the bundled examples, not the user's. */
  examples: boolean;
  /** How many sessions were read in this run, and how many were known from the cache. */
  reading: { read: number; cached: number };
  diagnosed_at: string | null;
}

async function locksOf(env: Environment, members: readonly DiagnosedSession[]): Promise<LockReport[]> {
  const { inspectLock } = await import("../lock/run.js");
  return Promise.all(topmost(members).map(({ session }) => inspectLock(env, session)));
}

/** Hides what the baseline knows, and records everything if asked to. */
async function applyBaseline(
  env: Environment,
  found: Finding[],
  options: DiagnoseOptions,
): Promise<Pick<Diagnosis, "findings" | "baseline">> {
  if (options.baseline === undefined && options.writeBaseline === undefined)
    return { findings: found, baseline: { hidden: 0, written: null } };
  const [{ readBaseline, writeBaseline }, { outputPath }] = await Promise.all([
    import("../../diagnosis/baseline.js"),
    import("../../sessions/output-file.js"),
  ]);
  const known = options.baseline === undefined ? new Set() : readBaseline(resolve(env.cwd, options.baseline));
  const written = options.writeBaseline === undefined ? null : outputPath(options.writeBaseline, env);
  if (written) writeBaseline(written, found);
  const findings = found.filter(({ signature }) => !known.has(signature));
  return { findings, baseline: { hidden: found.length - findings.length, written } };
}

export async function diagnose(env: Environment, options: DiagnoseOptions = {}): Promise<Diagnosis> {
  const selected = (options.selectors ?? []).length > 0;
  checkScope(options);
  const library = await loadRunbooks(env);
  const { scanner, cache } = prepareScan(library.runbooks, env, options);
  const { scope, members, unreadable } = await admitScope(options, scanner, env);
  const [failure] = scanner.unreadable;
  if (selected && members.length === 0 && failure)
    throw new DoctorError(`cannot read ${failure.path}: ${failure.error}`);

  // Logs from elsewhere say nothing of the agents that are installed here.
  const local = members.filter(({ session }) => !session.ref.startsWith(session.path));
  const installed = agentsIn(env).filter(
    ({ name }) => !env.stateDir && (!selected || local.some(({ session }) => session.runtime === name)),
  );
  const installs = await Promise.all(installed.map((runtime) => examineInstall(runtime, local, env)));
  const found = await examine([...members, ...installs], library.runbooks, env, cache);
  cache?.save();
  const { findings, baseline } = await applyBaseline(env, found, options);
  return {
    findings,
    sessions: options.withoutSessions ? [] : members.map(summarize),
    scope,
    totals: totalsOf(members),
    waste: sumWaste(findings.map(({ waste }) => waste)),
    locks: selected ? await locksOf(env, members) : [],
    unreadable: [...library.unreadable, ...unreadable, ...scanner.unreadable],
    baseline,
    roots: [...new Set(agentsIn(env).flatMap((runtime) => runtime.store.roots(env)))],
    examples: false,
    reading: scanner.counts,
    diagnosed_at: isoTime(env.now),
  };
}

/** For a first run on a machine without logs: the same diagnosis, of the sessions that ship with the package. */
export async function diagnoseExamples(env: Environment, { roots }: Diagnosis): Promise<Diagnosis> {
  const diagnosis = await diagnose({ ...env, stateDir: packageFile("examples") }, { all: true, cache: false });
  return { ...diagnosis, roots, examples: true };
}
