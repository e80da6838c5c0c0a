import { expect, test } from "vitest";
import { ask, call, findingsOf, sh, testDetector, turn } from "../../../test/support/detector.js";
import { interrupted } from "./index.js";

const unfinished = [ask("Ship it"), { ...sh("git diff --check && git commit -m x && git push"), unanswered: true }];

testDetector(interrupted, {
  healthy: { "the turn ended": turn("Go", sh("ls")), "its process is still at work": unfinished },
  broken: {
    "its process is gone": [unfinished, { subject: "git push" }, { owner: "none" }],
    "nothing has been logged for an hour": [unfinished, { idle_minutes: 60 }, { owner: "unknown", idleMinutes: 60 }],
  },
});

test("a session that was closed at a question is not interrupted", () => {
  expect(
    findingsOf(interrupted, [ask(), call("Ask", { type: "ask" }, { unanswered: true })], { owner: "none" }),
  ).toEqual([]);
});
