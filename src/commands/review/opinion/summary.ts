import type { DiagnosedSession } from "../../../core/facts.js";
import type { Kept } from "../../../opinions/opinion.js";
import type { Review } from "../result.js";
import type { Consultation } from "./consultation.js";

/** What a review says of the model's part in it. Nothing, if no model has been asked. */
export function secondOpinionOf(
  members: readonly DiagnosedSession[],
  kept: ReadonlyMap<DiagnosedSession, Kept>,
  consultation: Consultation | undefined,
  withQuotes: boolean,
): Pick<Review, "second_opinion" | "rejected" | "warnings"> {
  if (kept.size === 0 && !consultation) return {};
  const current = [...kept.values()].filter(({ isCurrent }) => isCurrent);
  const verdicts = current.flatMap((one) => one.verdicts);
  const { rejected = [], warnings = [], fresh, failure } = consultation ?? {};
  return {
    second_opinion: {
      entries_judged: verdicts.reduce((sum, { from, to }) => sum + to - from + 1, 0),
      entries_total: members.reduce((sum, { facts, helper }) => sum + (helper ? 0 : facts.profile.entries), 0),
      accepted: verdicts.flatMap(({ opinions }) => opinions).length,
      rejected: verdicts.reduce((sum, verdict) => sum + verdict.rejected, 0),
      parts_kept: verdicts.filter((verdict) => !fresh?.has(verdict)).length,
      outdated: [...kept.values()].filter((one) => !one.isCurrent && one.verdicts.length > 0).length,
      failure,
    },
    rejected: rejected.map(({ quote, ...rest }) => (withQuotes ? { ...rest, quote } : rest)),
    warnings: warnings.length > 0 ? [...new Set(warnings)] : undefined,
  };
}
