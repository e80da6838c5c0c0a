import { ByteWriter, type ColumnSource, ParquetWriter, schemaFromColumnData } from "hyparquet-writer";
import { VERSION } from "../../core/version.js";
import type { Write } from "../../io/write.js";
import { redactedData } from "../../privacy/gate.js";
import type { TableWriter } from "./schema.js";
import { type Cell, COLUMNS, type ColumnType, cellOf, type Row } from "./schema.js";

const ROWS_PER_GROUP = 20_000;
const TYPES = {
  string: "STRING",
  integer: "INT64",
  double: "DOUBLE",
  boolean: "BOOLEAN",
  timestamp: "TIMESTAMP",
} as const;

function encoded(cell: Cell, type: ColumnType): Cell | bigint | Date {
  if (cell === null) return null;
  if (type === "integer") return BigInt(cell);
  return type === "timestamp" ? new Date(String(cell)) : cell;
}

function columnsOf(rows: readonly Row[]): ColumnSource[] {
  return COLUMNS.map((column) => ({
    name: column.name,
    data: rows.map((row) => encoded(cellOf(row, column), column.type)),
  }));
}

export function parquet(write: Write): TableWriter {
  const bytes = new ByteWriter();
  const columnData = COLUMNS.map(({ name, type }) => ({ name, data: [], type: TYPES[type], nullable: true }));
  const file = new ParquetWriter({
    writer: bytes,
    schema: schemaFromColumnData({ columnData }),
    createdBy: `agent-doctor version ${VERSION}`,
  });
  let waiting: Row[] = [];

  function drain(): void {
    write(bytes.getBytes());
    bytes.index = 0;
  }

  function writeGroup(): void {
    if (waiting.length > 0) file.write({ columnData: columnsOf(waiting), rowGroupSize: waiting.length });
    waiting = [];
    drain();
  }

  return {
    add(rows) {
      waiting = waiting.concat(redactedData(rows));
      if (waiting.length >= ROWS_PER_GROUP) writeGroup();
    },
    end() {
      writeGroup();
      file.finish();
      drain();
    },
  };
}
