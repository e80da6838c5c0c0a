import fs from "node:fs";
import path from "node:path";
import v8 from "node:v8";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AGENTS, agentNamed } from "../src/agents/registry.ts";
import { readSession } from "../src/sessions/read.ts";
import { FIXTURES, homeWith, put, tempDir } from "./support/cli.js";

const envOf = (home) => ({ home, cwd: home, vars: {}, platform: "linux", now: 0 });
const sessionsIn = (agent, home) => agent.store.list(envOf(home)).sessions;
const scenariosOf = ({ name }) =>
  fs.readdirSync(path.join(FIXTURES, name)).filter((one) => fs.existsSync(path.join(FIXTURES, name, one, "home")));
/** A child that lies in its parent's log comes with the size and time of that log when it was found. */
const textOf = (event) => JSON.stringify(event, (key, value) => (key === "session" ? value?.id : value));

function readWhole(session) {
  const events = [];
  return { coverage: readSession(session, (event) => events.push(textOf(event))), events };
}

/** Reads as the cache does: on from `saved` where the agent allows it, and else afresh. */
function readOn(session, saved) {
  const agent = agentNamed(session.runtime);
  const events = [];
  const sink = (event) => events.push(textOf(event));
  const reopened = saved && agent.reopen(session, sink, v8.deserialize(saved.bytes));
  if (reopened) events.push(...saved.events);
  const reader = reopened ?? agent.open(session, sink);
  let kept;
  reader.advance((checkpoint) => {
    kept = { bytes: v8.serialize(checkpoint), events: [...events] };
  });
  return { result: { coverage: reader.finish(), events }, kept, wentOn: Boolean(reopened) };
}

const growingFiles = (session) =>
  session.files.filter((file) => /(?<!jobs|delegates)\.jsonl$/.test(file) && fs.existsSync(file));

/** Lets the logs grow back to their whole size, stopping at each share of it. Says how often reading went on. */
function growThrough(session, shares) {
  const logs = growingFiles(session).map((file) => ({ file, bytes: fs.readFileSync(file), size: 0 }));
  for (const { file } of logs) fs.truncateSync(file);
  let [saved, wentOn] = [undefined, 0];
  for (const share of [...shares.toSorted((a, b) => a - b), 1]) {
    for (const log of logs) {
      const size = Math.floor(log.bytes.length * share);
      if (size > log.size) fs.appendFileSync(log.file, log.bytes.subarray(log.size, size));
      log.size = size;
    }
    const reading = readOn(session, saved);
    expect(reading.result, `${session.path} at ${share}`).toEqual(readWhole(session));
    saved = reading.kept ?? saved;
    wentOn += Number(reading.wentOn);
  }
  return wentOn;
}

function stringsIn(value) {
  if (typeof value === "string") return [value];
  if (value instanceof Map || value instanceof Set) return stringsIn([...value]);
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}

describe.each(AGENTS.filter((agent) => agent.reopen))("$name", (agent) => {
  test("reading on from logs cut at random bytes equals reading them whole", () => {
    const scenarios = scenariosOf(agent);
    const share = fc.nat(10_000).map((number) => number / 10_000);
    const cuts = fc.sample(fc.array(fc.noBias(share), { minLength: 5, maxLength: 5 }), {
      seed: 15,
      numRuns: scenarios.length,
    });
    const counts = scenarios.flatMap((scenario, index) =>
      sessionsIn(agent, homeWith(`${agent.name}/${scenario}`)).map((session) => growThrough(session, cuts[index])),
    );
    expect(counts.reduce((sum, count) => sum + count)).toBeGreaterThan(counts.length);
  });

  test("a checkpoint holds nothing that was said, run or printed", () => {
    let checked = 0;
    for (const scenario of scenariosOf(agent)) {
      for (const session of sessionsIn(agent, path.join(FIXTURES, agent.name, scenario, "home"))) {
        const [said, held] = [[], new Set()];
        const reader = agent.open(session, (event) =>
          said.push(...stringsIn([event.text, event.input, event.command])),
        );
        reader.advance((checkpoint) => {
          for (const text of stringsIn(checkpoint)) held.add(text);
        });
        const all = [...held].join("\n");
        expect(said.filter((text) => /\S \S/.test(text) && all.includes(text))).toEqual([]);
        checked += held.size;
      }
    }
    expect(checked).toBeGreaterThan(100);
  });
});

describe("a log that has done more than grow is read afresh", () => {
  const changed = (file, at) => {
    const bytes = fs.readFileSync(file);
    bytes[at < 0 ? bytes.length + at : at] ^= 1;
    fs.writeFileSync(file, Buffer.concat([bytes, Buffer.from("{}\n")]));
  };
  const CHANGES = {
    cut: (file) => fs.truncateSync(file, fs.statSync(file).size - 1),
    "rewritten at the same size": (file) => fs.writeFileSync(file, fs.readFileSync(file).reverse()),
    "changed at its head": (file) => changed(file, 20),
    "changed at its end": (file) => changed(file, -20),
    "changed in the middle": (file) => changed(file, Math.floor(fs.statSync(file).size / 2)),
    "changed anywhere else": (file) => changed(file, Math.floor(fs.statSync(file).size * 0.283)),
    replaced: (file) => fs.renameSync(put(`${file}.new`, `${fs.readFileSync(file)}{}\n`), file),
    removed: (file) => fs.rmSync(file),
  };
  const HEALTHY = ["claude-code/ok-fix-then-pass", "codex/ok-fail-fix-pass", "muse/ok-polling", "serf/evener-ok-basic"];

  test.each(HEALTHY.flatMap((scenario) => Object.keys(CHANGES).map((change) => [scenario, change])))(
    "%s, %s",
    (scenario, change) => {
      const agent = agentNamed(scenario.split("/")[0]);
      const [session] = sessionsIn(agent, homeWith(scenario));
      const { kept } = readOn(session);
      const reopen = () => agent.reopen(session, () => {}, v8.deserialize(kept.bytes));
      expect(reopen()).toBeDefined();
      CHANGES[change](growingFiles(session).at(-1));
      expect(reopen()).toBeUndefined();
    },
  );
});

describe("in one long turn", () => {
  const line = (type, uuid, message) => ({ type, uuid, sessionId: "s", version: "2.1.0", message });
  const call = (n) =>
    line("assistant", `a${n}`, {
      id: `m${n}`,
      content: [{ type: "tool_use", id: `t${n}`, name: "Bash", input: { command: `echo private ${n}` } }],
    });
  const result = (n) =>
    line("user", `r${n}`, { content: [{ type: "tool_result", tool_use_id: `t${n}`, content: "x".repeat(500) }] });
  const steps = Array.from({ length: 400 }, (_, n) => [call(n), result(n)]).flat();
  const prompt = line("user", "u", { content: "Go." });

  function sessionOf(content) {
    const home = tempDir();
    put(path.join(home, ".claude/projects/p/s.jsonl"), content);
    return sessionsIn(agentNamed("claude-code"), home)[0];
  }

  test("a call that is never answered, and one that is open at the end, still leave a checkpoint near the end", () => {
    const session = sessionOf([prompt, call("lost"), ...steps, call("last")]);
    const { kept, result: whole } = readOn(session);
    expect(kept.events.length).toBeGreaterThan(0.7 * whole.events.length);
    expect(kept.bytes.includes("private")).toBe(false);
    fs.appendFileSync(session.path, `${JSON.stringify(result("lost"))}\n`);
    const next = readOn(session, kept);
    expect(next).toMatchObject({ wentOn: true, result: readWhole(session) });
    expect(next.result.events.map(JSON.parse).findLast(({ kind }) => kind === "tool_result").name).toBe("Bash");
  });

  test("a last line without its newline waits for `finish`", () => {
    const texts = [];
    const reader = agentNamed("claude-code").open(
      sessionOf(JSON.stringify(prompt)),
      ({ text }) => text && texts.push(text),
    );
    reader.advance();
    expect(texts).toEqual([]);
    reader.finish();
    expect(texts).toEqual(["Go."]);
  });

  test("a UTF-16 log is read whole", () => {
    const { kept, result: whole } = readOn(sessionOf(Buffer.from(`\ufeff${JSON.stringify(prompt)}\n`, "utf16le")));
    expect([kept, whole.coverage.records]).toEqual([undefined, 1]);
  });
});
