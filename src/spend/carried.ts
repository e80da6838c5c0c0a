import { type Addition, additionsOf, type Carried, type Source } from "../core/carried.js";
import type { Tokens } from "../core/event.js";
import type { LedgerRow } from "../core/ledger.js";
import { CHARACTERS_PER_TOKEN, promptTokens } from "../core/tokens.js";
import { getOrAdd, groupBy } from "../util/collections.js";

/** What tokens are charged to: a source that the log shows, the model itself, or what is left when those are taken. */
export interface Origin extends Omit<Source, "kind"> {
  kind: Source["kind"] | "rest";
}

export const OUTPUT: Origin = { kind: "model", name: "output" };
export const OWN_WORDS: Origin = { kind: "model", name: "earlier words and thinking" };
/** The part of the first prompt that the log does not itemize: as a rule, the system prompt and the tool definitions. */
const START: Origin = { kind: "rest", name: "of the first prompt", standing: true };
const SUMMARY: Origin = { kind: "rest", name: "after a compaction" };
const UNEXPLAINED: Origin = { kind: "rest", name: "unexplained" };

/** A result is taken to be at most this dense, so that a prompt or an attachment beside it is not charged to it. */
const DENSEST_RESULT = 2;
/** About one image, whose length is not known. */
const LEAST_BOUND = 1600;

type Charge = (origin: Origin, share: Tokens) => void;

/** The tokens of one part of the context: those that the last prompt had, and those that this one adds. */
interface Part {
  old: number;
  fresh: number;
}

type Parts = Map<Origin, Part>;
type Lengths = [Source, number][];

const partOf = (parts: Parts, origin: Origin): Part => getOrAdd(parts, origin, () => ({ old: 0, fresh: 0 }));
const total = (lengths: Lengths): number => lengths.reduce((sum, [, length]) => sum + length, 0);

/** By how many characters each source has grown. A standing source that shrank gives up its tokens at once. */
function lengthsAdded(additions: readonly Addition[], standing: Map<Source, number>, parts: Parts): Lengths {
  const lengths = new Map<Source, number>();
  for (const { source, length } of additions) {
    if (!source) continue;
    const before = source.standing ? (standing.get(source) ?? 0) : 0;
    if (source.standing) standing.set(source, length);
    if (before > length && source.standing) partOf(parts, source).old *= length / before;
    lengths.set(source, (lengths.get(source) ?? 0) + length - before + Number(source.tool !== undefined));
  }
  return [...lengths].filter(([, length]) => length > 0);
}

/** Shares out how much a prompt grew among the results and the other texts since. Gives what that leaves. */
function addGrowth(growth: number, lengths: Lengths, resultCount: number, parts: Parts): number {
  const results = lengths.filter(([{ tool }]) => tool !== undefined);
  const texts = lengths.filter(([{ tool }]) => tool === undefined);
  const ofTexts = total(texts) * Math.min(1 / CHARACTERS_PER_TOKEN, growth / Math.max(1, total(lengths)));
  const ofResults = Math.min(growth - ofTexts, total(results) / DENSEST_RESULT + LEAST_BOUND * resultCount);
  for (const [some, tokens] of [
    [texts, ofTexts],
    [results, ofResults],
  ] as const) {
    const perCharacter = tokens / total(some);
    for (const [source, length] of some) partOf(parts, source).fresh += length * perCharacter;
  }
  return growth - ofTexts - ofResults;
}

/** A prompt that shrank was rewound or pruned, and the log does not say of what. The standing parts go last. */
function shrinkTo(size: number, parts: Parts): number {
  let [standing, messages] = [0, 0];
  for (const [origin, { old }] of parts) {
    if (origin.standing) standing += old;
    else messages += old;
  }
  if (standing + messages <= size) return standing + messages;
  const keptOfMessages = size > standing ? (size - standing) / messages : 0;
  for (const [origin, part] of parts)
    part.old *= origin.standing ? (size > standing ? 1 : size / standing) : keptOfMessages;
  return size;
}

/**
 * Charges each request to what its prompt carried: a result is paid for by every request after it, until a compaction.
 * The shares of a response add up to its usage. What was not read from the cache goes first to what is new.
 */
export function chargeCarried(
  carried: Carried,
  rows: readonly LedgerRow[],
  chargeFor: (row: LedgerRow) => Charge,
): void {
  const additionsAfter = groupBy(additionsOf(carried), ({ response }) => response);
  const parts: Parts = new Map();
  const standing = new Map<Source, number>();
  let pending: Addition[] = [];
  let answered = 0;
  for (const row of rows) {
    const [size, charge] = [promptTokens(row.usage), chargeFor(row)];
    charge(OUTPUT, { input: 0, output: row.usage.output, cache_read: 0, cache_write: 0 });
    pending = pending.concat(additionsAfter.get(row.response - 1) ?? []);
    if (size === 0) continue;
    const isFirst = parts.size === 0;
    const compaction = pending.findLastIndex(({ source }) => source === undefined);
    if (compaction >= 0) {
      for (const origin of parts.keys()) if (!origin.standing) parts.delete(origin);
      pending = pending.filter(({ source }, index) => source?.standing || (index > compaction && !source?.tool));
    }
    const lengths = lengthsAdded(pending, standing, parts);
    const edits = lengths.filter(([{ kind }]) => kind === "model");
    const others = lengths.filter(([{ kind }]) => kind !== "model");
    const growth = size - shrinkTo(size, parts);
    const own = compaction >= 0 ? 0 : Math.min(growth, answered);
    const resultCount = pending.filter(({ source }) => source?.tool !== undefined).length;
    partOf(parts, OWN_WORDS).fresh += addGrowth(own, edits, 0, parts);
    const rest = compaction >= 0 ? SUMMARY : isFirst && !row.isSum ? START : UNEXPLAINED;
    partOf(parts, rest).fresh += addGrowth(growth - own, others, resultCount, parts);
    [answered, pending] = [row.usage.output, []];
    chargeParts(row.usage, growth, parts, charge);
  }
}

function chargeParts(usage: Tokens, growth: number, parts: Parts, charge: Charge): void {
  const { input, cache_read, cache_write } = usage;
  const size = promptTokens(usage);
  const uncached = input + cache_write;
  const paidOfFresh = growth === 0 ? 0 : Math.min(1, uncached / growth);
  const paidOfOld = size > growth ? Math.min(1, Math.max(0, uncached - growth) / (size - growth)) : 0;
  parts.forEach((part, origin) => {
    const paid = part.old * paidOfOld + part.fresh * paidOfFresh;
    const written = uncached === 0 ? 0 : (paid * cache_write) / uncached;
    part.old += part.fresh;
    part.fresh = 0;
    charge(origin, {
      input: paid - written,
      output: 0,
      cache_read: cache_read === 0 ? 0 : part.old - paid,
      cache_write: written,
    });
  });
}
