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

/** A tool result, as part of every prompt that follows it. */
export interface LedgerResult {
  /** The response that made the call. */
  response: number;
  /** Undefined for a compaction, after which no earlier result is sent. */
  tool: string | undefined;
  length: number;
}

/** A session's responses in order. The rows are strings: most are never looked at, and a string loads at once. */
export interface Ledger {
  services: Service[];
  tools: string[];
  /** `ID_LENGTH` characters for each response. */
  ids: string;
  /** `FIGURES_IN_ROW` numbers for each response, all parted by commas. */
  figures: string;
  /** Three numbers for each result: its response, its tool and its length. */
  results: string;
}

const ID_LENGTH = 10;
const FIGURES_IN_ROW = 10;
/** A recorded cost is kept as a whole number, which is short. */
const UNITS_IN_USD = 1e9;
const ROWS_IN_BLOCK = 256;

/** A ledger that is being written. Rows are joined a block at a time: a flat string takes a fifth of the memory. */
export interface LedgerDraft {
  blocks: Record<"ids" | "figures" | "results", string[]>;
  ids: string[];
  figures: number[];
  results: number[];
  /** A row holds the seconds since the row before it. */
  second: number;
}

export function startLedger(): LedgerDraft {
  return { blocks: { ids: [], figures: [], results: [] }, ids: [], figures: [], results: [], second: 0 };
}

function closeBlock(draft: LedgerDraft): void {
  draft.blocks.ids.push(
    draft.ids
      .splice(0)
      .join("")
      .replace(/[^\w ]/g, "_"),
  );
  for (const list of ["figures", "results"] as const)
    if (draft[list].length > 0) draft.blocks[list].push(JSON.stringify(draft[list].splice(0)).slice(1, -1));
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

/** A tool index of -1 is a compaction. */
export function addResult(draft: LedgerDraft, response: number, toolIndex: number, length: number): void {
  draft.results.push(response, toolIndex, length);
}

export function finishLedger(draft: LedgerDraft, services: Service[], tools: string[]): Ledger {
  closeBlock(draft);
  const { ids, figures, results } = draft.blocks;
  return { services, tools, ids: ids.join(""), figures: figures.join(), results: results.join() };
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

export function resultsOf(ledger: Ledger): LedgerResult[] {
  const figures: number[] = JSON.parse(`[${ledger.results}]`);
  return Array.from({ length: figures.length / 3 }, (_, index) => ({
    response: figures[3 * index] ?? 0,
    tool: ledger.tools[figures[3 * index + 1] ?? -1],
    length: figures[3 * index + 2] ?? 0,
  }));
}
