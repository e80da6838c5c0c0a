import { isObject } from "../core/json.js";

const ITEMS_IN_PART = 500;

const isLongList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > ITEMS_IN_PART;

/** The text of `JSON.stringify(data, null, 2)` in parts. A long list at the top of an object is divided. */
export function* jsonParts(data: unknown): Generator<string> {
  if (!isObject(data) || !Object.values(data).some(isLongList)) return yield JSON.stringify(data, null, 2);
  const members = Object.entries(data).filter(([, value]) => value !== undefined);
  for (const [index, [key, value]] of members.entries()) {
    yield `${index === 0 ? "{" : ","}\n  ${JSON.stringify(key)}: `;
    if (isLongList(value)) yield* listParts(value);
    else yield indented(value);
  }
  yield "\n}";
}

const indented = (value: unknown): string => JSON.stringify(value, null, 2).replaceAll("\n", "\n  ");

function* listParts(list: readonly unknown[]): Generator<string> {
  const end = "\n  ]";
  for (let from = 0; from < list.length; from += ITEMS_IN_PART)
    yield (from === 0 ? "[" : ",") + indented(list.slice(from, from + ITEMS_IN_PART)).slice(1, -end.length);
  yield end;
}
