import { expect, test } from "vitest";
import { eventsOf, sh } from "../../test/support/detector.js";
import { shownOutcome } from "./failure.js";

test.each([
  ["a command that exits 1", sh("ls x", "no such file", 1), "error"],
  ["a search that finds nothing", sh("cd web && grep -r 'a|b' .", "Exit code 1", 1), "ok"],
  ["the same, as pi logs it", sh("grep a b", "(no output)\n\nCommand exited with code 1", 1), "ok"],
  ["the same, as Gemini CLI logs it", sh("grep a b", "Output: (empty)\nExit Code: 1\nProcess Group PGID: 7", 1), "ok"],
  ["a check that fails behind a pipe", sh("npm test | tail", "1 failed"), "error"],
  ["a log that quotes a failure", sh("cat test.log", "1 failed"), "ok"],
  ["the user's no", { ...sh("npm test"), outcome: "declined" }, "declined"],
])("%s", (_, step, expected) => {
  expect(shownOutcome(eventsOf([step]).find(({ kind }) => kind === "tool_result"))).toBe(expected);
});
