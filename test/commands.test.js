import fs from "node:fs";
import { expect, test } from "vitest";
import { runnable } from "../src/commands/kit/command.js";
import { COMMANDS } from "../src/commands/registry.js";
import { isSafeCommandLine, SHOWING_COMMANDS } from "../src/runbooks/safe-command.js";
import { ROOT, run, tempDir } from "./support/cli.js";

test("each folder of commands is in the registry, under its own name", () => {
  const folders = fs.readdirSync(`${ROOT}/src/commands`).filter((name) => !["kit", "registry.ts"].includes(name));
  expect(COMMANDS.map(({ name }) => name).sort()).toEqual(folders.sort());
});

test.each(SHOWING_COMMANDS)("%s, which a runbook may suggest, only reads", (name) => {
  const { writes = [] } = runnable(COMMANDS).find((command) => command.name === name);
  expect(writes).not.toBe(true);
  expect(isSafeCommandLine(`agent-doctor ${name} 3f2a91`)).toBe(true);
  for (const option of writes) expect(isSafeCommandLine(`agent-doctor ${name} 3f2a91 ${option}`)).toBe(false);
});

test("a command with an MCP view only reads", () => {
  expect(COMMANDS.filter(({ views, writes }) => views && writes === true)).toEqual([]);
});

test.each([
  ["audit"],
  ["audit --runbook error-loop"],
  ["audit --runbook error-loop --since 1d --sessions a"],
  ["sessions --bucket a --all"],
])("`%s` is wrong usage, though the Go tool exits 1", async (line) => {
  expect((await run(tempDir(), line.split(" "))).status).toBe(2);
  expect((await run(tempDir(), line.split(" "), { bin: "serf-doctor" })).status).toBe(1);
});
