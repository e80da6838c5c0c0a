import type { Cost } from "../../../core/cost.js";
import { formatLeast, formatMoney } from "../../../util/format.js";

/** Costs of which a part may have no known price. The part that has one is never dropped. */

export type Money = Pick<Cost, "usd" | "priced_usd">;

/** The cost, or the least that it can be. Null if nothing of it has a price. */
export const knownUsd = ({ usd, priced_usd }: Money): number | null => usd ?? (priced_usd || null);

export function sumMoney(parts: readonly Money[]): Money {
  const known = parts.reduce((total, part) => total + (knownUsd(part) ?? 0), 0);
  return parts.some(({ usd }) => usd === null) ? { usd: null, priced_usd: known } : { usd: known };
}

/** Empty if nothing of it has a price. */
export const costText = ({ usd, priced_usd }: Money): string =>
  usd !== null ? formatMoney(usd) : priced_usd ? formatLeast(priced_usd) : "";
