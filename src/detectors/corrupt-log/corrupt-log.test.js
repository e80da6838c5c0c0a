import { expect, test } from "vitest";
import { corruptLog } from "./index.js";

const damaged = (...offsets) => {
  const corrupt_lines = offsets.map((offset) => ({ path: "/logs/a.jsonl", line: 3, offset, cause: "not valid JSON" }));
  return corruptLog.derive([], {
    session: { id: "a" },
    facts: { coverage: { corrupt_lines, corrupt_count: offsets.length } },
  });
};

test("a whole log gives no incident", () => {
  expect(damaged()).toEqual([]);
});

test("damage is one incident, at its first line", () => {
  expect(damaged(40, 90)).toMatchObject([{ fields: { corrupt_lines: 2, subject: "a.jsonl", line: 3, offset: 40 } }]);
});

test("new damage is a case that a baseline of the old does not know", () => {
  const [[before], [after]] = [damaged(40), damaged(40, 90)];
  expect(after.identity).toBe(before.identity);
  expect(after.cases.filter((one) => !before.cases.includes(one))).not.toEqual([]);
});
