import { resolve } from "node:path";
import { agentsIn } from "../../agents/registry.js";
import type { Waste } from "../../core/cost.js";
import { sumWaste } from "../../core/cost.js";
import type { Counts } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Finding } from "../../core/finding.js";
import type { Unreadable } from "../../core/session.js";
import type { Judged, JudgingOptions } from "../../diagnosis/diagnose.js";
import { diagnoseScope } from "../../diagnosis/diagnose.js";
import type { Digest } from "../../diagnosis/digest.js";
import { formerWorkspace, type Scope, type ScopeOptions } from "../../diagnosis/reading/scope.js";
import type { ReadingOptions } from "../../diagnosis/reading/sessions.js";
import { signatureOf } from "../../diagnosis/signature.js";
import { type SessionSummary, summarize, type Totals, totalsOf } from "../../diagnosis/summary.js";
import { examplesFolder } from "../../io/package-files.js";
import { lockHistoryIn } from "../../locks/history.js";
import type { LockReport } from "../../locks/report.js";
import { priceWarnings } from "../../prices/own-prices.js";
import { topmost } from "../../sessions/relatives.js";
import { isoTime } from "../../util/format.js";
import { mergedCounts } from "../../util/tally.js";
import { type FindingFilter, filterOf } from "./filter.js";

export interface DiagnoseOptions extends ScopeOptions, ReadingOptions, FindingFilter {
  /** A file of signatures to hide. */
  baseline?: string;
  /** A file in which to record the signatures that were found. */
  writeBaseline?: string;
  /** Leaves `sessions` empty and `totals.tokens` null, for a reader that shows neither. */
  withoutSessions?: boolean;
  /** Groups the findings by cause, and compares them with the period before. */
  digest?: boolean;
  /** How many findings get quotes. With a digest, these are the worst findings of its first causes. */
  quoted?: number;
}

export interface Diagnosis {
  /** Harm first, then by severity and cost. */
  findings: Finding[];
  digest?: Digest;
  /** How many findings `--severity` or `--category` left out, if one was given. */
  filtered_out?: number;
  sessions: SessionSummary[];
  scope: Scope;
  /** Set if no session is from the folder: one that is gone, and that it may have been. */
  moved_from?: string;
  totals: Totals;
  /** What all the findings cost together. No response is counted twice. */
  waste: Waste;
  /** For each selected session: who has it open, and how to resume it. */
  locks: LockReport[];
  /** Logs, folders and runbooks that could not be read. */
  unreadable: Unreadable[];
  /** Files beside a log that could not be read, if there are any. */
  unreadable_side_files?: Unreadable[];
  /** The sum of what each session's coverage says was dropped at a bound, if anything was. */
  dropped?: Counts;
  baseline: { hidden: number; written: string | null };
  /** The folders in which sessions were looked for. */
  roots: string[];
  /** The sessions are the bundled examples, not the user's. */
  examples: boolean;
  /** How many sessions were read in this run, and how many were known from the cache. */
  reading: { read: number; cached: number };
  diagnosed_at: string | null;
  /** Faults that cost only a part of the answer, if there are any. */
  warnings?: string[];
}

async function locksOf(env: Environment, members: readonly DiagnosedSession[]): Promise<LockReport[]> {
  const { inspectLock } = await import("../../locks/report.js");
  return Promise.all(
    topmost(members).map((member) => inspectLock(env, member.session, { watchMs: 0, history: lockHistoryIn(member) })),
  );
}

function gapsOf(members: readonly DiagnosedSession[]): Pick<Diagnosis, "unreadable_side_files" | "dropped"> {
  const coverages = members.map(({ facts }) => facts.coverage);
  const sideFiles = coverages.flatMap(({ unreadable }) => unreadable);
  const dropped = mergedCounts(coverages.map((coverage) => coverage.dropped ?? {}));
  return {
    ...(sideFiles.length > 0 && { unreadable_side_files: sideFiles }),
    ...(Object.keys(dropped).length > 0 && { dropped }),
  };
}

/** With a baseline, a function that tells whether an occurrence is new. */
async function noveltyTest(env: Environment, path?: string): Promise<JudgingOptions["keep"]> {
  if (path === undefined) return undefined;
  const isKnown = (await import("../../diagnosis/baseline.js")).readBaseline(resolve(env.cwd, path));
  return (one) => !isKnown(one);
}

/** Counts the findings that the baseline hid, and records all of them if asked to. */
async function baselineOf(env: Environment, judged: Judged, target?: string): Promise<Diagnosis["baseline"]> {
  const hidden = new Set(judged.leftOut.map((one) => signatureOf(one)));
  for (const { signature } of judged.findings) hidden.delete(signature);
  if (target === undefined) return { hidden: hidden.size, written: null };
  const written = (await import("../../sessions/output-file.js")).outputPath(target, env);
  (await import("../../diagnosis/baseline.js")).writeBaseline(written, [...judged.occurrences, ...judged.leftOut]);
  return { hidden: hidden.size, written };
}

async function quoteSome(
  findings: Finding[],
  signatures: ReadonlySet<string | undefined>,
  { leads }: Judged,
): Promise<Finding[]> {
  if (signatures.size === 0) return findings;
  const { withQuotes } = await import("../../diagnosis/quotes/findings.js");
  return findings.map((finding) => {
    const lead = signatures.has(finding.signature) && leads.get(finding);
    return lead ? withQuotes(finding, lead) : finding;
  });
}

export async function diagnose(env: Environment, options: DiagnoseOptions = {}): Promise<Diagnosis> {
  const selected = (options.selectors ?? []).length > 0;

  const keep = await noveltyTest(env, options.baseline);
  const judged = await diagnoseScope({ ...options, withEarlier: options.digest, keep }, env);
  const { members, scope, unreadable, reading } = judged;
  const filter = filterOf(options, reading.runbooks, env);
  const baseline = await baselineOf(env, judged, options.writeBaseline);
  const isShown = (finding: Finding): boolean => filter?.(finding) !== false;
  const findings = judged.findings.filter(isShown);
  const digest = options.digest
    ? (await import("../../diagnosis/digest.js")).digestOf(judged, env.now, isShown)
    : undefined;
  const leading = digest?.causes.map(({ signatures }) => signatures[0]) ?? findings.map(({ signature }) => signature);
  const warnings = [...judged.warnings, ...((await priceWarnings(env)) ?? [])];
  return {
    findings: await quoteSome(findings, new Set(leading.slice(0, options.quoted ?? 0)), judged),
    digest,
    filtered_out: filter && judged.findings.length - findings.length,
    sessions: options.withoutSessions ? [] : members.map(summarize),
    scope,
    moved_from:
      selected || scope.kind === "all" || (scope.kind === "workspace" && members.length > 0)
        ? undefined
        : formerWorkspace(reading.members, scope.workspace ?? env.cwd),
    totals: totalsOf(members, { withTokens: !options.withoutSessions }),
    waste: sumWaste(findings.map(({ waste }) => waste)),
    locks: selected ? await locksOf(env, members) : [],
    unreadable,
    ...gapsOf(members),
    baseline,
    roots: [...new Set(agentsIn(env).flatMap((runtime) => runtime.store.roots(env)))],
    examples: env.stateDir === examplesFolder(),
    reading: reading.counts,
    diagnosed_at: isoTime(env.now),
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

/** For a first run on a machine without logs: the same diagnosis, of the sessions that ship with the package. */
export async function diagnoseExamples(
  env: Environment,
  { roots }: Diagnosis,
  shown: DiagnoseOptions,
): Promise<Diagnosis> {
  const ofExamples = { ...env, stateDir: examplesFolder() };
  return { ...(await diagnose(ofExamples, { ...shown, all: true, cache: false })), roots };
}
