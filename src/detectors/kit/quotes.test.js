import { expect, test } from "vitest";
import { INCIDENT_KINDS } from "../registry.js";

const result = (name, action, text, outcome) => {
  return { kind: "tool_result", call: { name, action }, text, outcome, isError: outcome === "error" };
};
const delegate = (...answer) => result("Agent", { type: "delegate" }, ...answer);
const GREP = result("Bash", { type: "shell", command: "grep cart" }, "grep: no such file", "error");
const quoted = (kind, events, fields) =>
  INCIDENT_KINDS.get(kind)
    .quote({ events: events.map((event, entry) => ({ ...event, at: { entry } })) }, { fields })
    .map(({ text }) => text);

test("a failed subagent is not quoted by what its parent did meanwhile", () => {
  const tooLong = delegate("Prompt is too long", "error");
  expect(quoted("delegate", [delegate("Started.", "ok"), tooLong, GREP])).toEqual([]);
  expect(quoted("delegate", [GREP, tooLong])).toEqual(["Agent", "Prompt is too long"]);
});

test("a silence quotes a call only if it waited for one", () => {
  expect(quoted("silence", [GREP], { waiting_for: "model" })).toEqual([]);
  expect(quoted("silence", [GREP], { waiting_for: "approval" })).toEqual(["grep cart"]);
});

test("a cut result is quoted by its own call, not by one made with it", () => {
  const calls = ["npm test -- cart", "git diff"].map((command) => ({
    kind: "tool_call",
    action: { type: "shell", command },
  }));
  expect(quoted("cut", calls, { subject: "npm test" })).toEqual(["npm test -- cart"]);
});
