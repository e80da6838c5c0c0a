import type { Counts } from "../../core/coverage.js";
import type { Cause } from "../../core/finding.js";
import { countBySeverity, type Finding, headlineOf, type Severity } from "../../core/finding.js";
import type { AppliedRemedy } from "../../core/remedy.js";
import { shortLine } from "../../privacy/gate.js";
import { addTo, countsOf, newTally } from "../../util/tally.js";
import { allUnreadable, closingNotes } from "./footer.js";
import type { Diagnosis } from "./run.js";

/** In characters of indented JSON. With the rest of the brief, that is under 3,000 tokens. */
const CAUSES_BUDGET = 6_500;
const LONGEST_NOTES = 700;
const WORKSPACES_SHOWN = 2;
const GONE_SHOWN = 3;
const REMEDIES_SHOWN = 5;

interface BriefCause extends Omit<Cause, "signatures">, Pick<Finding, "description" | "remedy" | "quotes"> {
  next_action: string;
  /** The command that shows the evidence of the cause's worst finding. */
  command: string;
}

/** The digest, for an agent. */
export interface Brief {
  sessions: number;
  findings: Record<Severity | "total", number>;
  causes: BriefCause[];
  /** The causes that did not fit, by category. */
  left_out: { causes: number; categories: Counts };
  gone: { causes: number; titles: string[] };
  /** The latest few remedies that are in place, if any are, with what came of them. */
  remedies?: AppliedRemedy[];
  period_start: string | null;
  /** How many files could not be read. */
  unreadable: number;
  /** What was read, and what was not. */
  coverage: string;
  warnings?: string[];
}

function briefCause({ signatures, workspaces, ...cause }: Cause, finding: Finding): BriefCause {
  const { description, nextAction, remedy, quotes, evidence } = finding;
  const advice = { description, next_action: nextAction, remedy, quotes, command: evidence.doctorCommand };
  return { ...cause, workspaces: workspaces.slice(0, WORKSPACES_SHOWN), ...advice };
}

export function briefOf(diagnosis: Diagnosis): Brief {
  const { findings, totals, digest = { causes: [], gone: [], remedies: [], period_start: null } } = diagnosis;
  const causes: BriefCause[] = [];
  const remedies = digest.remedies.slice(0, REMEDIES_SHOWN);
  let room = CAUSES_BUDGET - JSON.stringify([remedies], null, 2).length;
  for (const cause of digest.causes) {
    const finding = findings.find(({ signature }) => signature === cause.signatures[0]);
    const brief = finding && briefCause(cause, finding);
    room -= JSON.stringify([[brief]], null, 2).length;
    if (!brief || (room < 0 && causes.length > 0)) break;
    causes.push(brief);
  }
  const rest = digest.causes.slice(causes.length);
  const categories = newTally();
  for (const { category } of rest) addTo(categories, category);

  return {
    sessions: totals.sessions,
    findings: { total: findings.length, ...countBySeverity(findings) },
    causes,
    left_out: { causes: rest.length, categories: countsOf(categories) },
    gone: { causes: digest.gone.length, titles: digest.gone.slice(0, GONE_SHOWN).map(headlineOf) },
    remedies: remedies.length > 0 ? remedies : undefined,
    period_start: digest.period_start,
    unreadable: allUnreadable(diagnosis).length,
    coverage: shortLine(closingNotes(diagnosis), LONGEST_NOTES),
    warnings: diagnosis.warnings,
  };
}
