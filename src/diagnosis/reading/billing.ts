import type { Environment } from "../../core/environment.js";
import type { Member } from "../../core/facts.js";
import type { Session } from "../../core/session.js";
import { type RatesOf, ratesFor } from "../../prices/rates.js";
import { billedResponses } from "../../spend/billed.js";
import { possibleOriginals } from "../../spend/fork-originals.js";
import type { Billed } from "../../spend/sums.js";
import { cacheFor, type ReadingOptions, readSpend } from "./sessions.js";

/** `ratesFor`, with the list's answers in the user's cache unless that is off. */
export async function ratesOfAll(billed: Billed, options: ReadingOptions, env: Environment): Promise<RatesOf> {
  const cache = cacheFor(options, env);
  const ratesOf = await ratesFor(billed.keys(), env, cache);
  cache?.save();
  return ratesOf;
}

/** The responses that these sessions made since a time. A fork's original is read too, since its responses are not the fork's. */
export async function responsesMadeBy(
  members: readonly Member[],
  options: ReadingOptions & { from?: number; stored?: readonly Session[] },
  env: Environment,
): Promise<Billed> {
  const candidates = possibleOriginals(members, env, options.stored);
  const originals = candidates.length > 0 ? (await readSpend(candidates, options, env)).members : [];
  const billed = billedResponses([...members, ...originals], options.from);
  for (const original of originals) billed.delete(original);
  return billed;
}
