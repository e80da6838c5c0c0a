import { expect, test } from "vitest";
import { fieldOf } from "./finding.js";
import { clipStart, displayWidth, wrapCommand } from "./layout.js";
import { createStyle } from "./style.js";

const narrow = createStyle({ color: false, width: 40, home: "" });

test("a text that is cut short leaves no command half", () => {
  const text = "Wait for the reset, or add some credit, then `codex resume 11111111-2222-7333-8444-555555555555`.";
  expect(fieldOf("Next", text, narrow, 2).map((line) => line.slice(12))).toEqual([
    "Wait for the reset, or add",
    "some credit, then …",
  ]);
});

test("a long word of a command gives up its indent", () => {
  const ref = "claude-code:11111111-2222-7333-8444-555555555555";
  const lines = wrapCommand(`agent-doctor transcript ${ref} --range 1-9`, 60, "  See       ");
  expect(Math.max(...lines.map(displayWidth))).toBe(60);
  expect(lines.join(" ").replace(/[ \\]+/g, " ")).toBe(` See agent-doctor transcript ${ref} --range 1-9`);
});

test("a path is cut by its width in columns", () => {
  expect(clipStart("/work/商店/源代码", 8)).toBe("…/源代码");
});
