import type { Billing, Tier, Tokens } from "./event.js";

/** A model as one provider serves it at one tier. With the time, this decides the price. */
export interface Service {
  model?: string;
  provider?: string;
  tier?: Tier;
}

/** One billed response. */
export interface LedgerRow extends Required<Omit<Billing, "tier">> {
  /** The end of the provider's id, which a copy in a fork shares; "" where there is none. */
  id: string;
  /** From 1. */
  response: number;
  /** One of its ledger's `services`. */
  service: Service;
  /** To the second. */
  time: number | null;
}

/** A session's responses in order. The rows are strings: most are never looked at, and a string loads at once. */
export interface Ledger {
  services: Service[];
  /** `ID_LENGTH` characters for each response. */
  ids: string;
  /** `FIGURES_IN_ROW` numbers for each response, all parted by commas. */
  figures: string;
}

const ID_LENGTH = 10;
const FIGURES_IN_ROW = 10;
/** A recorded cost is kept as a whole number, which is short. */
const UNITS_IN_USD = 1e9;
const ROWS_IN_BLOCK = 256;

/** A ledger that is being written. Rows are joined a block at a time: a flat string takes a fifth of the memory. */
export interface LedgerDraft {
  blocks: Record<"ids" | "figures", string[]>;
  ids: string[];
  figures: number[];
  /** A row holds the seconds since the row before it. */
  second: number;
}

export function startLedger(): LedgerDraft {
  return { blocks: { ids: [], figures: [] }, ids: [], figures: [], second: 0 };
}

function closeBlock(draft: LedgerDraft): void {
  draft.blocks.ids.push(
    draft.ids
      .splice(0)
      .join("")
      .replace(/[^\w ]/g, "_"),
  );
  if (draft.figures.length > 0) draft.blocks.figures.push(JSON.stringify(draft.figures.splice(0)).slice(1, -1));
}

export function addRow(
  draft: LedgerDraft,
  { id, serviceIndex, time }: Pick<LedgerRow, "id" | "time"> & { serviceIndex: number },
  { input, output, cache_read, cache_write }: Tokens,
  { longCacheWrite = 0, cacheUnrecorded = false, isSum = false, recordedUsd = 0 }: Billing,
): void {
  const second = time === null ? 0 : Math.floor(time / 1000);
  draft.figures.push(
    serviceIndex,
    input,
    output,
    cache_read,
    cache_write,
    longCacheWrite,
    Number(cacheUnrecorded),
    Number(isSum),
    Math.round(recordedUsd * UNITS_IN_USD),
    second - draft.second,
  );
  draft.second = second;
  if (draft.ids.push(id.slice(-ID_LENGTH).padStart(ID_LENGTH)) === ROWS_IN_BLOCK) closeBlock(draft);
}

export function finishLedger(draft: LedgerDraft, services: Service[]): Ledger {
  closeBlock(draft);
  return { services, ids: draft.blocks.ids.join(""), figures: draft.blocks.figures.join() };
}

/** The models that answered, in the order of their first response. */
export function modelsIn({ services }: Ledger): string[] {
  return [...new Set(services.flatMap(({ model }) => model ?? []))];
}

export function responseId({ ids }: Ledger, index: number): string {
  return ids.slice(index * ID_LENGTH, (index + 1) * ID_LENGTH).trim();
}

/** Gives the row of a response, counting from 1. A row is built only when it is asked for. */
export function rowReader(ledger: Ledger): (response: number) => LedgerRow | undefined {
  const figures: number[] = JSON.parse(`[${ledger.figures}]`);
  for (let at = 2 * FIGURES_IN_ROW - 1; at < figures.length; at += FIGURES_IN_ROW)
    figures[at] = (figures[at] ?? 0) + (figures[at - FIGURES_IN_ROW] ?? 0);
  return (response) => {
    let next = (response - 1) * FIGURES_IN_ROW;
    if (next < 0 || next >= figures.length) return undefined;
    const take = (): number => figures[next++] ?? 0;
    return {
      id: responseId(ledger, response - 1),
      response,
      service: ledger.services[take()] ?? {},
      usage: { input: take(), output: take(), cache_read: take(), cache_write: take() },
      longCacheWrite: take(),
      cacheUnrecorded: take() === 1,
      isSum: take() === 1,
      recordedUsd: take() / UNITS_IN_USD,
      time: take() * 1000 || null,
    };
  };
}

export function rowsOf(ledger: Ledger): LedgerRow[] {
  const rowAt = rowReader(ledger);
  const rows: LedgerRow[] = [];
  for (let row = rowAt(1); row; row = rowAt(row.response + 1)) rows.push(row);
  return rows;
}
