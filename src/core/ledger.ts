import type { Tokens } from "./event.js";

/** One billed response. */
export interface LedgerRow {
  /** The end of the provider's id, which a copy in a fork shares; "" where there is none. */
  id: string;
  /** From 1. */
  response: number;
  model: string | undefined;
  usage: Tokens;
  /** The part of `cache_write` that is kept for an hour, at a higher price. */
  longCacheWrite: number;
  /** It was billed at the provider's fast rate. */
  fast: boolean;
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
  models: string[];
  tools: string[];
  /** `ID_LENGTH` characters for each response. */
  ids: string;
  /** `FIGURES_IN_ROW` numbers for each response, all parted by commas. */
  figures: string;
  /** Three for each result. */
  results: string;
}

const ID_LENGTH = 10;
const FIGURES_IN_ROW = 8;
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

export function addRow(draft: LedgerDraft, modelIndex: number, row: Omit<LedgerRow, "model" | "response">): void {
  const { input, output, cache_read, cache_write } = row.usage;
  const second = row.time === null ? 0 : Math.floor(row.time / 1000);
  draft.figures.push(
    modelIndex,
    input,
    output,
    cache_read,
    cache_write,
    row.longCacheWrite,
    Number(row.fast),
    second - draft.second,
  );
  draft.second = second;
  if (draft.ids.push(row.id.slice(-ID_LENGTH).padStart(ID_LENGTH)) === ROWS_IN_BLOCK) closeBlock(draft);
}

/** A tool index of -1 is a compaction. */
export function addResult(draft: LedgerDraft, response: number, toolIndex: number, length: number): void {
  draft.results.push(response, toolIndex, length);
}

export function finishLedger(draft: LedgerDraft, models: string[], tools: string[]): Ledger {
  closeBlock(draft);
  const { ids, figures, results } = draft.blocks;
  return { models, tools, ids: ids.join(""), figures: figures.join(), results: results.join() };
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
      model: ledger.models[take()],
      usage: { input: take(), output: take(), cache_read: take(), cache_write: take() },
      longCacheWrite: take(),
      fast: take() === 1,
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
