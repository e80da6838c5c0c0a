import { isObject } from "../../core/json.js";
import type { Write } from "../../io/write.js";
import { safeJson } from "../../privacy/gate.js";

const BATCH_CHARACTERS = 2 ** 16;

/** A list that is made as it is written. It may be a field of the document, or of an item of another such list. */
export class StreamedList {
  readonly items: Iterable<unknown>;

  constructor(items: Iterable<unknown>) {
    this.items = items;
  }
}

/** Writes what `safeJson` would, and a line end, without holding the whole of it. */
export function writeJson(document: unknown, write: Write, indent = 0): void {
  let batch = "";
  const newLine = (depth: number): string => (indent ? `\n${" ".repeat(depth * indent)}` : "");

  function addMembers(members: Iterable<unknown>, isObjectEntries: boolean, depth: number): void {
    let separator = "";
    for (const member of members) {
      const [key, value] = isObjectEntries ? (member as [string, unknown]) : [undefined, member];
      if (value === undefined) continue;
      batch += separator + newLine(depth + 1) + (key === undefined ? "" : `${safeJson(key)}:${indent ? " " : ""}`);
      separator = ",";
      add(value, depth + 1);
    }
    if (separator) batch += newLine(depth);
  }

  function add(value: unknown, depth: number): void {
    if (value instanceof StreamedList) {
      batch += "[";
      addMembers(value.items, false, depth);
      batch += "]";
    } else if (isObject(value) && Object.values(value).some((field) => field instanceof StreamedList)) {
      batch += "{";
      addMembers(Object.entries(value), true, depth);
      batch += "}";
    } else batch += safeJson(value, indent).replaceAll("\n", newLine(depth));
    if (batch.length < BATCH_CHARACTERS) return;
    write(batch);
    batch = "";
  }

  add(document, 0);
  write(`${batch}\n`);
}

export function* mapLazily<Item, Result>(
  items: Iterable<Item>,
  convert: (item: Item, index: number) => Result,
): Generator<Result> {
  let index = 0;
  for (const item of items) yield convert(item, index++);
}
