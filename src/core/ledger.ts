import type { Tokens } from "./event.js";

/** One billed response. */
export interface LedgerRow {
  /** The end of the provider's id, which a copy in a fork shares; "" where there is none. */
  id: string;
  model: string | undefined;
  usage: Tokens;
}

/** A session's responses in order, as two strings: most rows are never looked at, and a string loads at once. */
export interface Ledger {
  models: string[];
  /** `ID_LENGTH` characters for each response. */
  ids: string;
  /** For each response, the index of its model and its four counts of tokens. All are parted by commas. */
  figures: string;
}

const ID_LENGTH = 10;
const FIGURES_IN_ROW = 5;
const ROWS_IN_BLOCK = 256;

/** A ledger that is being written. Rows are joined a block at a time: a flat string takes a fifth of the memory. */
export interface LedgerDraft {
  idBlocks: string[];
  figureBlocks: string[];
  ids: string[];
  figures: number[];
}

export const startLedger = (): LedgerDraft => ({ idBlocks: [], figureBlocks: [], ids: [], figures: [] });

function closeBlock(draft: LedgerDraft): void {
  draft.idBlocks.push(draft.ids.join("").replace(/[^\w ]/g, "_"));
  draft.figureBlocks.push(JSON.stringify(draft.figures).slice(1, -1));
  draft.ids = [];
  draft.figures = [];
}

export function addRow(draft: LedgerDraft, id: string, modelIndex: number, usage: Tokens): void {
  draft.figures.push(modelIndex, usage.input, usage.output, usage.cache_read, usage.cache_write);
  if (draft.ids.push(id.slice(-ID_LENGTH).padStart(ID_LENGTH)) === ROWS_IN_BLOCK) closeBlock(draft);
}

export function finishLedger(draft: LedgerDraft, models: string[]): Ledger {
  if (draft.ids.length > 0) closeBlock(draft);
  return { models, ids: draft.idBlocks.join(""), figures: draft.figureBlocks.join(",") };
}

export function responseId({ ids }: Ledger, index: number): string {
  return ids.slice(index * ID_LENGTH, (index + 1) * ID_LENGTH).trim();
}

/** Gives the row at an index, or undefined past the last. */
export function rowReader(ledger: Ledger): (index: number) => LedgerRow | undefined {
  const figures: number[] = JSON.parse(`[${ledger.figures}]`);
  return (index) => {
    const start = index * FIGURES_IN_ROW;
    if (start < 0 || start >= figures.length) return undefined;
    const [model = -1, input = 0, output = 0, cache_read = 0, cache_write = 0] = figures.slice(
      start,
      start + FIGURES_IN_ROW,
    );
    return {
      id: responseId(ledger, index),
      model: ledger.models[model],
      usage: { input, output, cache_read, cache_write },
    };
  };
}
