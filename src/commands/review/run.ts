import type { Environment } from "../../core/environment.js";
import type { Finding } from "../../core/finding.js";
import { categoryNamed } from "../../diagnosis/categories.js";
import { claimRowsOf } from "../../diagnosis/claim-rows.js";
import { judge, type ReadingOptions, readScope } from "../../diagnosis/diagnose.js";
import { withQuotes } from "../../diagnosis/quotes.js";
import type { ScopeOptions } from "../../diagnosis/scope.js";
import { summarize } from "../../diagnosis/summary.js";
import { topmost } from "../../sessions/relatives.js";
import { coverageOf } from "./coverage.js";
import { lookAt } from "./look-at.js";
import { addSession, checksOf, filesOf, newRecord } from "./record.js";
import type { Review } from "./result.js";

export interface ReviewOptions extends ScopeOptions, ReadingOptions {
  /** Adds words from the log to the harms and to what is to be looked at. */
  quotes?: boolean;
}

const isHarm = ({ category }: Finding): boolean => categoryNamed(category).isHarm === true;

export const harmsIn = ({ findings }: Pick<Review, "findings">): Finding[] => findings.filter(isHarm);

export async function review(env: Environment, { quotes = false, ...options }: ReviewOptions): Promise<Review> {
  const { members, reading, unreadable } = await readScope(options, env);
  const { findings, leads } = await judge(members, reading, env, { withoutCosts: true });
  const harms = harmsIn({ findings }).map((finding) => {
    const lead = quotes && leads.get(finding);
    return lead ? withQuotes(finding, lead, { env, members }) : finding;
  });
  const record = newRecord();
  const lost = members.flatMap(({ session, helper }) => (helper ? [] : (addSession(record, session) ?? [])));
  const claims = topmost(members).flatMap((root) => claimRowsOf(root, env));
  return {
    sessions: members.map(summarize),
    findings: [...harms, ...findings.filter((finding) => !isHarm(finding))],
    ...lookAt(record.candidates, harms, claims, quotes),
    files: filesOf(record),
    checks: checksOf(record),
    acts: record.acts,
    claims,
    coverage: coverageOf(members, record, [
      ...reading.unreadableRunbooks,
      ...unreadable,
      ...lost.map(({ path, reason }) => ({ path, error: reason })),
    ]),
  };
}
