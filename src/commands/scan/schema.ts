/** Within a version, columns are only added. A column that is renamed, retyped or dropped makes a new version. */
export const SCHEMA_VERSION = 1;

export type ColumnType = "string" | "integer" | "double" | "boolean" | "timestamp";

const EVERY_ROW = {
  schema_version: "integer",
  type: "string",
  path: "string",
} as const;

const SUBJECT = {
  runtime: "string",
  session_id: "string",
  root_id: "string",
  agent_version: "string",
  model: "string",
  workspace: "string",
  started_at: "timestamp",
} as const;

const SESSION = {
  parent_id: "string",
  helper: "boolean",
  ended_at: "timestamp",
  last_turn: "string",
  turns: "integer",
  responses: "integer",
  tool_calls: "integer",
  tool_errors: "integer",
  compactions: "integer",
  input_tokens: "integer",
  output_tokens: "integer",
  cache_read_tokens: "integer",
  cache_write_tokens: "integer",
  billed_tokens: "integer",
  billed_usd: "double",
  findings: "integer",
  records: "integer",
  bytes: "integer",
  unknown_records: "integer",
  corrupt_lines: "integer",
  not_recorded: "string",
} as const;

const FINDING = {
  signature: "string",
  severity: "string",
  category: "string",
  title: "string",
  description: "string",
  next_action: "string",
  doctor_command: "string",
  occurred_at: "timestamp",
  occurrences: "integer",
  wasted_tokens: "integer",
  wasted_ms: "integer",
  wasted_usd: "double",
} as const;

const ERROR = { error: "string" } as const;

type ValueOf<Type> = Type extends "integer" | "double" ? number : Type extends "boolean" ? boolean : string;
type Cells<Columns> = { -readonly [Name in keyof Columns]: ValueOf<Columns[Name]> | null };

export type SubjectCells = Cells<typeof SUBJECT>;
export type SessionRow = Cells<typeof EVERY_ROW & typeof SUBJECT & typeof SESSION> & { type: "session" };
export type FindingRow = Cells<typeof EVERY_ROW & typeof SUBJECT & typeof FINDING> & { type: "finding" };
export type ErrorRow = Cells<typeof EVERY_ROW & typeof ERROR> & { type: "error" };
export type Row = SessionRow | FindingRow | ErrorRow;
export type Cell = string | number | boolean | null;

export interface Column {
  name: string;
  type: ColumnType;
}

export const COLUMNS: readonly Column[] = Object.entries({
  ...EVERY_ROW,
  ...SUBJECT,
  ...SESSION,
  ...FINDING,
  ...ERROR,
}).map(([name, type]) => ({ name, type }));

/** Writes rows as they come. All that it writes must pass the gate. */
export interface TableWriter {
  add(rows: readonly Row[]): void;
  end?(): void;
}

/** A column that belongs to another type of row is null. */
export function cellOf(row: Readonly<Record<string, Cell>>, { name }: Column): Cell {
  return row[name] ?? null;
}
