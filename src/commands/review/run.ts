import type { Environment } from "../../core/environment.js";
import type { Session } from "../../core/session.js";
import { followUpRemedies, judge } from "../../diagnosis/diagnose.js";
import { opinionsIn } from "../../diagnosis/opinions.js";
import { claimRowsOf } from "../../diagnosis/quotes/claim-rows.js";
import { withQuotes } from "../../diagnosis/quotes/findings.js";
import { outrunIn } from "../../diagnosis/reading/outrun.js";
import { type ScopeOptions, type Selection, selectScope } from "../../diagnosis/reading/scope.js";
import { type ReadingOptions, readScope, readSessions, requireReadable } from "../../diagnosis/reading/sessions.js";
import { summarize } from "../../diagnosis/summary.js";
import type { Listener } from "../../facts/fold-set.js";
import { keptVerdicts } from "../../opinions/kept.js";
import { harmsIn, isHarm } from "../../review/harms.js";
import { itemOf, lookAt } from "../../review/look-at.js";
import { checksOf, filesOf, listenerFor, newRecord } from "../../review/record.js";
import { topmost } from "../../sessions/relatives.js";
import { withClaimsQuoted } from "./claim-quotes.js";
import { coverageOf } from "./coverage.js";
import type { Consult } from "./opinion/consultation.js";
import { secondOpinionOf } from "./opinion/summary.js";
import type { Review } from "./result.js";

export interface ReviewOptions extends ScopeOptions, ReadingOptions {
  /** Adds words from the log to the harms and to what is to be looked at. */
  quotes?: boolean;
  /** Gets a model's verdicts. Without it, only those that were kept are shown. */
  consult?: Consult;
}

/** Only a session's own log tells whether it is in a workspace or a period, so those are looked through first. */
async function sessionsIn(
  options: ScopeOptions & ReadingOptions,
  env: Environment,
): Promise<Pick<Selection, "sessions" | "unreadable">> {
  if (options.selectors?.length) return selectScope(options, env);
  const { members, unreadable } = await readScope(options, env);
  return { sessions: members.map(({ session }) => session), unreadable };
}

export async function review(
  env: Environment,
  { quotes = false, consult, ...options }: ReviewOptions,
): Promise<Review> {
  const { sessions, unreadable } = await sessionsIn(options, env);
  const record = newRecord();
  // A session that another was forked from is read too, but is not under review.
  const paths = new Set(sessions.map(({ path }) => path));
  const listenTo = (session: Session): Listener | undefined =>
    paths.has(session.path) && !session.helper ? listenerFor(record, session) : undefined;
  const reading = await readSessions(sessions, { ...options, cache: false, listenTo }, env);
  requireReadable(reading);
  const { members } = reading;
  if (options.selectors?.length) unreadable.push(...outrunIn(members));
  const kept = await keptVerdicts(members, env, unreadable);
  const consultation = await consult?.(members, kept);
  for (const { member, verdicts } of consultation?.logs ?? [])
    if (verdicts.length > 0) kept.set(member, { verdicts, isCurrent: true });
    else if (kept.get(member)?.isCurrent) kept.delete(member);
  const judged = await judge(members, reading, env, { withoutCosts: true, opinions: opinionsIn(kept) });
  await followUpRemedies([judged], reading, { cache: options.cache }, env);
  const findings = judged.findings.map((finding) => {
    const lead = quotes && (isHarm(finding) || finding.judgedBy) && judged.leads.get(finding);
    return lead ? withQuotes(finding, lead) : finding;
  });
  const harms = harmsIn({ findings });
  const claims = topmost(members).flatMap((root) => claimRowsOf(root, env));
  const { items, omitted } = lookAt(record.candidates, harms, claims);
  const listed = items.map((item) => itemOf(item, quotes));
  return {
    sessions: members.map(summarize),
    findings: [...harms, ...findings.filter((finding) => !isHarm(finding))],
    look_at: quotes ? withClaimsQuoted(listed, members, env) : listed,
    look_at_omitted: omitted,
    files: filesOf(record),
    checks: checksOf(record),
    acts: record.acts,
    claims,
    ...secondOpinionOf(members, kept, consultation, quotes),
    coverage: coverageOf(members, record, [...reading.unreadableRunbooks, ...unreadable, ...reading.unreadable]),
  };
}
