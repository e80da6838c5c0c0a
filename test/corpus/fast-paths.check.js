import fs from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { AGENTS as REGISTRY } from "../../src/agents/registry.ts";
import { detailsOf } from "../../src/core/details.ts";
import { packFacts, unpack } from "../../src/facts/packed-facts.ts";
import { readFacts } from "../../src/facts/read-facts.ts";
import { readSpendFacts } from "../../src/facts/read-spend-facts.ts";
import { readSession } from "../../src/sessions/read.ts";
import { FIXTURES, put, tempDir } from "../support/cli.js";
import { AGENTS, ask, homeTelling, logPath, read, recordsOf, say, sh, times } from "../support/sessions.js";

const paths = vi.hoisted(() => ({ fast: true, skimmedLines: 0 }));

vi.mock("../../src/io/skim.ts", async (original) => {
  const skim = await original();
  function skimLines(...args) {
    const batch = paths.fast ? skim.skimLines(...args) : skim.NO_LINES;
    paths.skimmedLines += batch.ends.length;
    return batch;
  }
  return { ...skim, skimLines };
});

/** All that `usage` takes from a reading. */
function spendIn({ profile, coverage, links }) {
  const { ledger, tokens, allowances, costs, workspace, version, startedAt, parentId, forkOf, copiedUntil } = profile;
  const inline = links.filter((link) => link.inline).map(({ id }) => id);
  const read = [coverage.records, coverage.corrupt_count, coverage.not_recorded.includes("tokens")];
  return {
    ledger,
    tokens,
    allowances,
    costs,
    workspace,
    version,
    startedAt,
    endedAt: profile.endedAt,
    parentId,
    forkOf,
    copiedUntil,
    inline,
    read,
  };
}

/** The events and the facts of every session under a home. */
function readingOf(home, fast) {
  Object.assign(paths, { fast, skimmedLines: 0 });
  const env = { home, cwd: home, vars: {}, platform: "linux", now: 0 };
  return REGISTRY.flatMap((runtime) =>
    runtime.store.list(env).sessions.map((session) => {
      const events = [];
      readSession(session, (event) => events.push(JSON.stringify(event)));
      return { events, facts: readFacts(session, { patterns: {} }), spend: spendIn(readSpendFacts(session)) };
    }),
  );
}

/** Returns how many lines were skimmed. */
function expectSameBothWays(home) {
  const plain = readingOf(home, false);
  expect(readingOf(home, true), home).toEqual(plain);
  for (const { facts, spend } of plain) {
    const { details, ...rest } = unpack(packFacts(facts).bytes);
    expect({ ...rest, ...detailsOf({ details }) }).toEqual(facts);
    expect({ ...spend, endedAt: 0 }, home).toEqual({ ...spendIn(facts), endedAt: 0 });
    // The end only decides whether a session is in a period, and so may be that of a slightly later record.
    expect(Math.abs(spend.endedAt - facts.profile.endedAt), home).toBeLessThan(60_000);
  }
  return paths.skimmedLines;
}

describe("skimming, packing and reading only the spend change no event and no fact", () => {
  test("in any recorded scenario", () => {
    const homes = AGENTS.flatMap((agent) =>
      fs.readdirSync(path.join(FIXTURES, agent)).map((name) => path.join(FIXTURES, agent, name, "home")),
    );
    const skimmed = homes.filter(fs.existsSync).map(expectSameBothWays);
    expect(skimmed.filter((lines) => lines > 0).length).toBeGreaterThan(100);
  });

  test("in a session of many chunks", () => {
    const turn = (n) => [
      ask(),
      read(`f${n}`, "é\n".repeat(n * 9)),
      ...times(3, () => sh(`./t${n}`, "no", 1)),
      say("All tests pass."),
    ];
    expect(expectSameBothWays(homeTelling(times(300, turn)))).toBeGreaterThan(10_000);
  });

  test("where a name is first seen on a broken line", () => {
    const home = tempDir();
    const call = { type: "tool_use", id: "1", name: "NeverSeen", input: { never_seen: 1 } };
    const line = JSON.stringify({ type: "assistant", message: { id: "m", content: [call] } });
    put(logPath(home, "claude-code"), `${line.slice(0, -1)}\n${line}\n`);
    expect(expectSameBothWays(home)).toBeGreaterThan(0);
  });

  test("around broken lines, and lines longer than a chunk", () => {
    const home = tempDir();
    const story = [ask(), ...times(8, (n) => read(`f${n}`, "→\n".repeat(n * 90_000))), say()];
    const damage = ["", "\r", "\n", "\n[]", '\n{"torn":', "\n\0\0"];
    for (const agent of AGENTS) {
      const lines = recordsOf(agent, story).map(
        (record, index) => JSON.stringify(record) + damage[index % damage.length],
      );
      put(logPath(home, agent), lines.join("\n"));
    }
    expect(expectSameBothWays(home)).toBeGreaterThan(50);
  });
});
