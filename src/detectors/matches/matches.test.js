import { expect, test } from "vitest";
import { edit, eventsOf, sh, turn } from "../../../test/support/detector.js";
import { foldSet } from "../../facts/fold-set.js";
import { matches } from "./index.js";

const STORY = [
  turn("One", edit("src/cart.ts", "x"), sh("cd web && git push", "rejected", 1), sh("git push")),
  turn("Two", sh("ssh web git push")),
];

function countsOf(pattern) {
  const folds = foldSet([matches.fold]);
  const states = folds.start({ patterns: { one: pattern } });
  folds.feed(states, eventsOf(STORY));
  return folds.finish(states)[0][0].fields;
}

test.each([
  [{ command: "git push*" }, { count: 3, errors: 1, most_in_a_turn: 2, subject: "git push" }],
  [{ command: "ssh *" }, { count: 1 }],
  [{ path: "*.ts", action: "edit" }, { count: 1 }],
  [{ output: "rejected" }, { count: 1 }],
  [{ command: "git push*", after: { action: "edit" } }, { count: 2 }],
  [{ tool: "WebFetch" }, { count: 0, subject: null }],
])("%j", (pattern, expected) => {
  expect(countsOf(pattern)).toMatchObject(expected);
});
