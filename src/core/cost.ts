/** Tokens, as one count or by kind, and their list price. */
export interface Cost<Count = number> {
  tokens: Count;
  /** Null if a part has no known price. */
  usd: number | null;
  /** What the parts that have a price cost. */
  priced_usd?: number;
  /** Prompt tokens that are priced as uncached only because the log has no cache counts. */
  cache_unrecorded_tokens?: number;
}

/** What a problem cost. Null is not measurable; it is not zero. */
export type Waste = Pick<Cost<number | null>, "tokens" | "usd" | "priced_usd"> & { wallMs: number | null };

/** Rounds away what only floating point has added. */
export const roundedUsd = (usd: number): number => Math.round(usd * 1e6) / 1e6;

const A_CENT = 0.01;

/** The sum of those figures that are known. With an unpriced part, the money is only a `priced_usd`. */
export function sumWaste(parts: readonly Waste[]): Waste {
  const sum = (key: "tokens" | "wallMs" | "usd"): number | null =>
    parts.reduce<number | null>((total, part) => (part[key] === null ? total : (total ?? 0) + part[key]), null);
  const unpriced = parts.some((part) => part.tokens && part.usd === null);
  const priced = roundedUsd(parts.reduce((total, { usd, priced_usd }) => total + (usd ?? priced_usd ?? 0), 0));
  const usd = unpriced || sum("usd") === null ? null : priced;
  return {
    tokens: sum("tokens"),
    wallMs: sum("wallMs"),
    usd,
    ...(usd === null && priced >= A_CENT && { priced_usd: priced }),
  };
}

/** These only rank time, and tokens without a price, among what has one. They are never shown. */
const TYPICAL_USD_PER_TOKEN = 1e-6;
const USD_PER_WORKING_MS = 30 / 3_600_000;

const rankingUsd = ({ usd, priced_usd = 0, tokens, wallMs }: Waste): number =>
  (usd ?? Math.max(priced_usd, (tokens ?? 0) * TYPICAL_USD_PER_TOKEN)) + (wallMs ?? 0) * USD_PER_WORKING_MS;

/** Negative if `a` cost more, in money and working time together. */
export function byCost(a: Waste, b: Waste): number {
  return rankingUsd(b) - rankingUsd(a) || (b.tokens ?? 0) - (a.tokens ?? 0);
}
