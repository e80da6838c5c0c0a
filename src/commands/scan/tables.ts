import type { Write } from "../../io/write.js";
import { safeJson, safeText } from "../../privacy/gate.js";
import type { TableWriter } from "./schema.js";
import { type Cell, COLUMNS, cellOf, type Row } from "./schema.js";

function jsonLines(write: Write): TableWriter {
  return { add: (rows) => write(rows.map((row) => `${safeJson(row)}\n`).join("")) };
}

/** A spreadsheet runs a cell that starts with one of these. Where it splits on ";" or a tab, a cell starts there too. */
const FORMULA_START = /(^|[;\t\n])(?=[\s"]{0,100}[=+\-@＝＋－＠]|[\s"]{101})/g;

function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  return `"${safeText(cell).replace(FORMULA_START, "$1'").replaceAll('"', '""')}"`;
}

function csv(write: Write): TableWriter {
  const line = (row: Row): string => `${COLUMNS.map((column) => csvCell(cellOf(row, column))).join(",")}\r\n`;
  write(`${COLUMNS.map(({ name }) => name).join(",")}\r\n`);
  return { add: (rows) => write(rows.map(line).join("")) };
}

export const TABLE_FORMATS = {
  jsonl: jsonLines,
  csv,
  parquet: async (write: Write): Promise<TableWriter> => (await import("./parquet.js")).parquet(write),
};

export type TableFormat = keyof typeof TABLE_FORMATS;
