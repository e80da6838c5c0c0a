import type { Tokens } from "../core/event.js";
import { type Ledger, type LedgerResult, type LedgerRow, resultsOf } from "../core/ledger.js";
import { promptTokens } from "../core/tokens.js";
import { getOrAdd, groupBy } from "../util/collections.js";

export const PROMPTS = "(prompts and instructions)";
const OWN_WORDS = "(the model's own words)";

/** A result is taken to be at most this dense, so that a prompt or an attachment beside it is not charged to it. */
const CHARACTERS_PER_TOKEN = 2;
/** About one image, whose length the ledger does not have. */
const LEAST_BOUND = 1600;

type Charge = (part: string, share: Tokens) => void;

/** The tokens of one part of the context: those that the last prompt had, and those that this one adds. */
interface Part {
  name: string;
  old: number;
  fresh: number;
}

/** Shares out how much a prompt grew among the last answer, the results since, and whatever else was put in. */
function addGrowth(
  growth: number,
  answered: number,
  results: readonly LedgerResult[],
  partOf: (name: string) => Part,
): void {
  const own = Math.min(growth, answered);
  const length = results.reduce((sum, result) => sum + result.length + 1, 0);
  const ofResults = Math.min(growth - own, length / CHARACTERS_PER_TOKEN + LEAST_BOUND * results.length);
  partOf(OWN_WORDS).fresh += own;
  for (const result of results) partOf(result.tool ?? "").fresh += (ofResults * (result.length + 1)) / length;
  partOf(PROMPTS).fresh += growth - own - ofResults;
}

/**
 * Charges each request to what its prompt carried: a result is paid for by every request after it, until a compaction.
 * The shares of a response add up to its usage. What was not read from the cache goes first to what is new.
 */
export function chargeCarried(ledger: Ledger, rows: readonly LedgerRow[], chargeFor: (row: LedgerRow) => Charge): void {
  const resultsAfter = groupBy(resultsOf(ledger), ({ response }) => response);
  const parts = new Map<string, Part>();
  const partOf = (name: string): Part => getOrAdd(parts, name, () => ({ name, old: 0, fresh: 0 }));
  let size = 0;
  let answered = 0;
  for (const row of rows) {
    const results = resultsAfter.get(row.response - 1) ?? [];
    const compacted = results.some(({ tool }) => tool === undefined);
    if (compacted) parts.clear();
    const before = compacted ? 0 : size;
    size = promptTokens(row.usage);
    addGrowth(Math.max(0, size - before), compacted ? 0 : answered, compacted ? [] : results, partOf);
    answered = row.usage.output;
    chargeParts(row, before, parts, chargeFor(row));
  }
}

/** `before` is the size of the last prompt. */
function chargeParts(row: LedgerRow, before: number, parts: Map<string, Part>, charge: Charge): void {
  const { input, output, cache_read, cache_write } = row.usage;
  const size = promptTokens(row.usage);
  const uncached = input + cache_write;
  const growth = Math.max(0, size - before);
  // A prompt that shrank was rewound or pruned, and the log does not say of what.
  const kept = before === 0 ? 0 : Math.min(1, size / before);
  const paidOfFresh = growth === 0 ? 0 : Math.min(1, uncached / growth);
  const paidOfOld = size > growth ? Math.max(0, uncached - growth) / (size - growth) : 0;
  parts.forEach((part) => {
    const paid = part.old * kept * paidOfOld + part.fresh * paidOfFresh;
    const written = uncached === 0 ? 0 : (paid * cache_write) / uncached;
    part.old = part.old * kept + part.fresh;
    part.fresh = 0;
    charge(part.name, {
      input: paid - written,
      output: part.name === OWN_WORDS ? output : 0,
      cache_read: cache_read === 0 ? 0 : part.old - paid,
      cache_write: written,
    });
  });
}
