import { expect, test } from "vitest";
import { jsonParts } from "./json-parts.ts";

const list = (length) => Array.from({ length }, (_, n) => ({ n, words: ["a\nb"], none: {} }));

test.each([0, 500, 501, 1000, 1234])("the parts of a result with a list of %i join to its JSON", (length) => {
  const data = { absent: undefined, first: { a: [1] }, list: list(length), empty: [], 'la"st': list(length) };
  const parts = [...jsonParts(data)];
  expect(parts.join("")).toBe(JSON.stringify(data, null, 2));
  expect(parts.length > 1).toBe(length > 500);
});
