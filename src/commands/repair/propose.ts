import { existsSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import { packageFile } from "../../io/package-files.js";
import { writeAtomically } from "../../io/write.js";
import { safeText } from "../../privacy/gate.js";
import { digest } from "../../util/digest.js";
import { altersChecks, isProse, isTest, stalePages } from "./file-roles.js";
import { type Candidate, type FileEdit, readCandidate, unifiedDiff } from "./patch.js";
import { type Review, reportOf } from "./report.js";
import { runTrial } from "./trial.js";
import { groupByAgreement } from "./vote.js";

export interface ProposeOptions {
  /** Patch files. */
  candidates: readonly string[];
  source?: string;
  out?: string;
  /** A reader changes although the format did not, so its data-model page may stay as it is. */
  sameFormat?: boolean;
}

export interface Proposal extends Review {
  tier: 4;
  accepted: boolean;
  refusals: string[];
  /** The two files that were written. Null if it was refused. */
  patch: string | null;
  report: string | null;
}

function identityOf({ path }: Candidate): string {
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

/** The candidates that agree, or why there are none. */
function holdVote(candidates: readonly Candidate[], source: string): { agreeing: Candidate[]; refusal?: string } {
  if (!existsSync(join(source, "src")))
    throw new DoctorError(`${source} has no src folder: name a checkout of agent-doctor with --source`);
  if (candidates.length < 2) return { agreeing: [], refusal: "code needs at least two independent candidates" };
  if (new Set(candidates.map(identityOf)).size < candidates.length)
    return { agreeing: [], refusal: "one file is given twice, and is not independent of itself" };
  const [largest = [], next = []] = groupByAgreement(candidates, source);
  if (largest.length < 2) return { agreeing: [], refusal: "no two candidates agree after normalisation" };
  if (largest.length === next.length) return { agreeing: [], refusal: "the vote is tied between different changes" };
  return { agreeing: largest };
}

function cautionsFor(edits: readonly FileEdit[], sameFormat: boolean): string[] {
  return [
    "That the candidates were written independently is the proposer's word.",
    ...(edits.some(isTest) ? [] : ["No test is added or changed, so none shows the fault."]),
    ...edits.filter(altersChecks).map(({ path }) => `${path} is altered: see that the checks ask no less.`),
    ...(sameFormat && stalePages(edits).length > 0 ? ["A reader changes, and its format is said not to have."] : []),
  ];
}

/** The candidate to propose, and the reasons to refuse it. One with a test and with its docs is preferred. */
function choose(
  candidates: readonly Candidate[],
  source: string,
  sameFormat: boolean,
): { chosen?: Candidate; agreeing?: Candidate[]; refusals: string[] } {
  if (candidates.every(({ edits }) => edits.every(isProse))) return { chosen: candidates[0], refusals: [] };
  const { agreeing, refusal } = holdVote(candidates, source);
  if (refusal) return { agreeing, refusals: [refusal] };
  const missingPages = ({ edits }: Candidate): string[] => (sameFormat ? [] : stalePages(edits));
  const merit = (one: Candidate): number => Number(one.edits.some(isTest)) - 2 * missingPages(one).length;
  const [chosen] = agreeing.toSorted((a, b) => merit(b) - merit(a));
  const refusals = (chosen ? missingPages(chosen) : []).map(
    (page) => `a reader changes, so update ${page} too, or pass --same-format if the format did not move`,
  );
  return { chosen, agreeing, refusals };
}

/** Judges a change to the skill or the code, and writes it down for a person. The source is only read. */
export function propose(env: Environment, options: ProposeOptions): Proposal {
  const { sameFormat = false } = options;
  const source = realpathSync(options.source === undefined ? packageFile() : resolve(env.cwd, options.source));
  const candidates = options.candidates.map((path) => readCandidate(resolve(env.cwd, path), source));
  const { chosen, agreeing, refusals } = choose(candidates, source, sameFormat);
  const edits = chosen?.edits ?? [];
  const diff = edits.map(({ path, before, after }) => unifiedDiff(path, before, after)).join("");
  const out = resolve(env.cwd, options.out ?? `agent-doctor-proposal-${digest(diff)}`);
  const [patch, report] = [join(out, "change.patch"), join(out, "report.md")];
  const taken = [patch, report].find((path) => existsSync(path));
  if (taken) throw new DoctorError(`will not write ${taken}: it exists already`);

  const steps = agreeing && refusals.length === 0 ? runTrial(source, edits, env) : [];
  refusals.push(...steps.flatMap(({ command, passed }) => (passed ? [] : `\`${command}\` fails in the scratch copy`)));
  const review: Review = {
    kind: agreeing ? "code" : "prose",
    source,
    candidates: candidates.map((one) => ({
      path: one.path,
      chosen: one === chosen,
      agrees: agreeing?.includes(one) ?? null,
    })),
    files: edits.map(({ path, before, after }) => ({
      path,
      change: before === undefined ? "added" : after === undefined ? "removed" : "changed",
    })),
    steps,
    cautions: agreeing && chosen ? cautionsFor(edits, sameFormat) : [],
  };
  if (refusals.length > 0) return { tier: 4, accepted: false, refusals, ...review, patch: null, report: null };
  writeAtomically(patch, diff);
  writeAtomically(report, safeText(reportOf(review)));
  return { tier: 4, accepted: true, refusals, ...review, patch, report };
}
