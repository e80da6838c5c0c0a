import { expect, test } from "vitest";
import { ask, edit, event, say, sh, turn } from "../../test/support/detector.js";
import { workOf } from "../../test/support/work.js";

const turnsOf = (...story) => workOf("turn_end", story).map((end) => end.turn);

test("every turn ends once, also where the log does not say so", () => {
  const story = [
    turn("One"),
    ask("Two"),
    sh("ls"),
    event("run_start"),
    sh("ls"),
    event("run_end", { outcome: "cancelled" }),
    ask("Four"),
  ];
  expect(turnsOf(story).map(({ number, outcome }) => `${number} ${outcome}`)).toEqual([
    "1 completed",
    "2 abandoned",
    "3 cancelled",
    "4 open",
  ]);
});

test("the hand-over is the last words, unless a call follows them", () => {
  const [handedOver, cutOff] = turnsOf(
    turn("One", sh("ls"), say("Done.")),
    ask("Two"),
    { ...say("Next:"), goesOn: true },
    sh("ls"),
  );
  expect([handedOver.prompt.entry, handedOver.handover.entry, cutOff.handover]).toEqual([1, 4, undefined]);
});

test.each([
  ["nothing ran", [], { linted: false, failing: false }],
  ["a linter ran", [sh("eslint .")], { linted: true }],
  ["the tests fail", [sh("npm test", "1 failed", 1)], { failing: true }],
  [
    "only a part of the failing suite passes",
    [sh("npm test", "1 failed", 1), sh("npm test -- tax")],
    { failing: true },
  ],
  [
    "the tests fail, and other things work",
    [sh("npm test", "1 failed", 1), sh("npm run build"), sh("uuidgen")],
    { failing: true },
  ],
  ["the work was committed", [sh("git commit -am x")], { published: { entry: 5 } }],
])("a change is unchecked where %s", (_, steps, expected) => {
  expect(turnsOf(turn("Go", edit("a.ts", "x"), steps))[0].unchecked).toMatchObject(expected);
});

test("a change stays unchecked until a later turn runs a check", () => {
  const turns = turnsOf(turn("Go", edit("a.ts", "x"), edit("a.md", "x")), turn("Why?"), turn("Test", sh("npm test")));
  expect(turns.map(({ files }) => [...files.values()])).toEqual([["a.ts"], [], []]);
  expect(turns.map(({ unchecked }) => unchecked !== undefined)).toEqual([true, true, false]);
});
