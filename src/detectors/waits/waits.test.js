import { expect, test } from "vitest";
import { ask, call, edit, event, findingsOf, sh, testDetector, turn } from "../../../test/support/detector.js";
import { waits } from "./index.js";

const unanswered = { unanswered: true };
const AT_A_CALL = [ask(), sh("npm test", "", 0, unanswered)];
const AT_THE_MODEL = [ask(), sh("ls")];
const DELEGATING = [ask(), call("Agent", { type: "delegate" }, unanswered)];
const later = { idleMinutes: 12 };

testDetector(waits, {
  healthy: { "a turn that has just begun": AT_THE_MODEL },
  broken: {
    "a prompt that the process reports": [
      AT_A_CALL,
      { severity: "medium", on: "permission", minutes: 11, subject: "npm test", inferred: false },
      { ...later, ownStatus: { doing: "permission" } },
    ],
    "a prompt in the log": [
      [AT_A_CALL, event("approval", { state: "requested" })],
      { on: "permission", inferred: false },
      later,
    ],
    "an edit that has no result": [
      [ask(), edit("a.ts", "x", 0, unanswered)],
      { on: "permission", inferred: true },
      later,
    ],
    "a question": [[ask(), call("Ask", { type: "ask" }, unanswered)], { severity: "low", on: "answer" }, later],
    "a silent model": [AT_THE_MODEL, { severity: "medium", on: "model", minutes: 4 }, { idleMinutes: 5 }],
    "a silent model, though it was asked again": [
      [AT_THE_MODEL, { ...event("model_attempt", { final: false, error: { class: "network" } }), pause: 280 }],
      { on: "model" },
      { idleMinutes: 5 },
    ],
    "a subagent's silent model": [DELEGATING, { on: "model" }, { ...later, children: [AT_THE_MODEL] }],
  },
});

test.each([
  ["a command that takes its time", AT_A_CALL, later],
  ["a user who is away between turns", turn("Go."), later],
  ["three silent minutes", AT_THE_MODEL, { idleMinutes: 4 }],
  ["a model that is reasoning", [AT_THE_MODEL, { ...event("thinking"), pause: 600 }], later],
  ["a subagent's long command", DELEGATING, { ...later, children: [AT_THE_MODEL, AT_A_CALL] }],
  ["a turn that the process has given up", AT_THE_MODEL, { ...later, ownStatus: { doing: "nothing" } }],
  ["a session without an owner", AT_THE_MODEL, { ...later, owner: "none" }],
  ["a session whose owner is not known", AT_THE_MODEL, { ...later, owner: "unknown" }],
])("no wait: %s", (_, story, options) => expect(findingsOf(waits, story, options)).toEqual([]));
