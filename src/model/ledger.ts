import type { Tokens } from "./event.js";

/** One billed response. */
export interface LedgerRow {
  /** The end of the provider's id, which a copy in a fork shares; "" where there is none. */
  id: string;
  model: string | undefined;
  usage: Tokens;
}

/** A session's responses in order. Rows are one string, since most are never looked at and a string loads at once. */
export interface Ledger {
  models: string[];
  rows: string;
}

const ID_LENGTH = 10;

export function ledgerRow(id: string, modelIndex: number, { input, output, cache_read, cache_write }: Tokens): string {
  return `${id.slice(-ID_LENGTH).replace(/\W/g, "_")},${modelIndex},${input},${output},${cache_read},${cache_write};`;
}

export function firstResponseId({ rows }: Ledger): string {
  return rows.slice(0, Math.max(0, rows.indexOf(",")));
}

/** The rows as text, of which `parseRow` reads those that are needed. */
export function splitRows({ rows }: Ledger): string[] {
  return rows.split(";").slice(0, -1);
}

export function parseRow(row: string, { models }: Ledger): LedgerRow {
  const [id = "", ...figures] = row.split(",");
  const [model = -1, input = 0, output = 0, cache_read = 0, cache_write = 0] = figures.map(Number);
  return { id, model: models[model], usage: { input, output, cache_read, cache_write } };
}

export function ledgerRows(ledger: Ledger): LedgerRow[] {
  return splitRows(ledger).map((row) => parseRow(row, ledger));
}
