import type { Facts, SpendFacts } from "../core/facts.js";
import { sumOf } from "../util/tally.js";

const FEWEST_RECORDS = 3;
const LARGE_SHARE = 1 / 5;
/** A session that was only opened has few records, and all of them are bookkeeping. */
const LARGE_SHARE_WITHOUT_ENTRIES = 2 / 3;
const NAMES_A_CALL = /tool|call/i;
const NAMES_A_RESPONSE = /assistant|response|answer/i;

/** Whether a log's unknown records may hold its work: they are many, or are named after something that it wholly lacks. */
export function isMisread({ coverage, profile, health }: SpendFacts & Partial<Pick<Facts, "health">>): boolean {
  const unknown = sumOf(coverage.unknown_kinds);
  if (unknown === 0) return false;
  const share = profile.entries > 0 ? LARGE_SHARE : LARGE_SHARE_WITHOUT_ENTRIES;
  if (unknown >= FEWEST_RECORDS && unknown >= coverage.records * share) return true;
  const names = Object.keys(coverage.unknown_kinds).join(" ");
  // The quick reading has no `health`, and its count of tokens is right whatever calls are named.
  const lacksCalls = health !== undefined && sumOf(health.tool_calls) === 0 && NAMES_A_CALL.test(names);
  return profile.runs > 0 && (lacksCalls || (profile.responses === 0 && NAMES_A_RESPONSE.test(names)));
}
