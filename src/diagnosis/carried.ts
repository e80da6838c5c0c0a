import type { Tokens } from "../core/event.js";
import { type Ledger, type LedgerRow, resultsOf } from "../core/ledger.js";
import { promptTokens } from "../core/tokens.js";
import { groupBy } from "../util/collections.js";

export const PROMPTS = "(prompts and instructions)";
export const OWN_WORDS = "(the model's own words)";

/** A result is taken to be at most this dense, so that a prompt or an attachment beside it is not charged to it. */
const CHARACTERS_PER_TOKEN = 2;
/** About one image, whose length the ledger does not have. */
const LEAST_BOUND = 1600;

/** What each part of the context added to a prompt, from how much that prompt grew. */
function additions(
  growth: number,
  previous: LedgerRow | undefined,
  results: readonly { tool?: string; length: number }[],
): [string, number][] {
  const own = Math.min(growth, previous?.usage.output ?? 0);
  const length = results.reduce((sum, result) => sum + result.length + 1, 0);
  const ofResults =
    results.length === 0 ? 0 : Math.min(growth - own, length / CHARACTERS_PER_TOKEN + LEAST_BOUND * results.length);
  const byTool = results.map(({ tool = "", length: one }): [string, number] => [
    tool,
    (ofResults * (one + 1)) / length,
  ]);
  return [[OWN_WORDS, own], ...byTool, [PROMPTS, growth - own - ofResults]];
}

/**
 * Charges each request to what its prompt carried: a result is paid for by every request after it, until a compaction.
 * The shares of a response add up to its usage. What was not read from the cache goes first to what is new.
 */
export function chargeCarried(
  ledger: Ledger,
  rows: readonly LedgerRow[],
  charge: (row: LedgerRow, part: string, share: Tokens) => void,
): void {
  const resultsAfter = groupBy(resultsOf(ledger), ({ response }) => response);
  const context = new Map<string, number>();
  let previous: LedgerRow | undefined;
  let size = 0;
  for (const row of rows) {
    const { input, output, cache_read, cache_write } = row.usage;
    const prompt = promptTokens(row.usage);
    const results = resultsAfter.get(row.response - 1) ?? [];
    const compacted = results.some(({ tool }) => tool === undefined);
    if (compacted) [size, previous] = [0, undefined];
    // A prompt that shrank was rewound or pruned, and the log does not say of what.
    const kept = size === 0 ? 0 : Math.min(1, prompt / size);
    const added = new Map<string, number>();
    for (const [part, tokens] of additions(Math.max(0, prompt - size), previous, compacted ? [] : results)) {
      added.set(part, (added.get(part) ?? 0) + tokens);
      if (!context.has(part)) context.set(part, 0);
    }
    const uncached = input + cache_write;
    const growth = Math.max(0, prompt - size);
    const freshOfNew = growth === 0 ? 0 : Math.min(1, uncached / growth);
    const freshOfOld = prompt > growth ? Math.max(0, uncached - growth) / (prompt - growth) : 0;
    for (const [part, before] of context) {
      const [old, fresh] = [before * kept, added.get(part) ?? 0];
      const paid = old * freshOfOld + fresh * freshOfNew;
      const written = uncached === 0 ? 0 : (paid * cache_write) / uncached;
      context.set(part, old + fresh);
      const read = cache_read === 0 ? 0 : old + fresh - paid;
      charge(row, part, {
        input: paid - written,
        output: part === OWN_WORDS ? output : 0,
        cache_read: read,
        cache_write: written,
      });
    }
    [size, previous] = [prompt, row];
  }
}
