import fs from "node:fs";
import path from "node:path";
import sqlite from "node-sqlite3-wasm";
import { describe, expect, test } from "vitest";
import { homeWith, put, run, tempDir } from "./support/cli.js";
import { ask, logPath, recordsOf } from "./support/sessions.js";

const evener = (home, args) => run(home, args, { bin: "evener-doctor" });

test("the command line of `evener doctor` is taken", async () => {
  const home = homeWith("serf/evener-ok-basic");
  const plain = await evener(home, ["sessions", "-json"]);
  expect(JSON.parse(plain.stdout).sessions).toHaveLength(1);
  expect(await evener(home, ["doctor", "sessions", "-json"])).toEqual(plain);
  expect(await run(home, ["evener", "doctor", "sessions", "-json"])).toEqual(plain);
});

test("a made-up message is counted, and audited under evener's signature", async () => {
  const home = tempDir();
  const [header, prompt] = recordsOf("serf", [ask()]);
  const content = [{ kind: "text", text: "<job-notification>done</job-notification>" }];
  const log = put(logPath(home, "serf"), [
    header,
    prompt,
    { kind: "entry", turn: { kind: "ASSISTANT", message: { content } } },
  ]);
  const answer = async (...args) => JSON.parse((await evener(home, [...args, "--json"])).stdout);
  expect((await answer("transcript", log, "--health")).assistant_fabrications).toBe(1);
  const { findings } = await answer("audit", "--runbook", "assistant-fabrication", "--sessions", log);
  expect(findings[0].signature).toMatch(/^assistant-fabrication:assistant_fabrication:assistant-fabricated-harness-/);
});

test("every lifecycle moves only between its own states, and never from a terminal one", async () => {
  const machines = JSON.parse((await evener(tempDir(), ["lifecycle", "--json"])).stdout);
  expect(machines.find(({ kind }) => kind === "goal")).toMatchObject({
    initial: "active",
    transitions: [{ to: "complete" }, { to: "blocked" }],
  });
  for (const { states, transitions } of machines) {
    const byName = new Map(states.map((state) => [state.name, state]));
    expect(transitions.filter(({ from, to }) => byName.get(from).terminal || !byName.has(to))).toEqual([]);
  }
});

describe("reconstruct", () => {
  const ID = "0344Qb4pdH1H75detRg490";
  const at = (second) => `2026-09-01T10:00:0${second}.000000500Z`;
  const message = (ordinal, source_subtype, content, more) => {
    const blank = { prompt_source: null, source_uuid: null, model: null, provider_id: null, token_usage: null };
    return {
      id: ordinal + 10,
      ordinal,
      source_type: "entry",
      source_subtype,
      content,
      timestamp: at(ordinal),
      ...blank,
      ...more,
    };
  };
  const archived = () => ({
    sessions: [
      {
        id: `evener:${ID}`,
        agent: "evener",
        parent_session_id: null,
        ended_at: at(5),
        message_count: 6,
        cwd: "/w",
        source_version: "1",
      },
    ],
    messages: [
      message(0, "system_prompt", "Be brief.", { source_type: "header" }),
      message(1, "USER_INPUT", "List it.", { source_uuid: "turn_m1" }),
      message(2, "ASSISTANT", "[Tool: shell]", { model: "m1", token_usage: '{"input_tokens":5,"output_tokens":2}' }),
      message(3, "NOTICE", ""),
      message(4, "TOOL_RESULTS", ""),
      message(5, "TURN_FAILURE", '{"message":"It broke."}'),
    ],
    tool_calls: [
      { message_id: 12, call_index: 0, tool_name: "shell", tool_use_id: "c", input_json: '{"command":"ls"}' },
    ],
    tool_result_events: [
      {
        tool_call_message_ordinal: 2,
        call_index: 0,
        event_index: 0,
        tool_use_id: "c",
        source: "tool_result",
        status: "completed",
        content: null,
        content_length: 9,
        timestamp: "2026-09-01T12:00:04.0000005+02:00",
      },
    ],
  });

  function homeWithArchive(spoil = () => {}) {
    const [home, tables] = [tempDir(), archived()];
    const database = new sqlite.Database(path.join(home, "sessions.db"));
    for (const [name, rows] of Object.entries(tables))
      database.exec(`CREATE TABLE ${name} (session_id DEFAULT 'evener:${ID}', ${Object.keys(rows[0])})`);
    spoil(tables);
    for (const [name, rows] of Object.entries(tables))
      for (const row of rows)
        database.run(
          `INSERT INTO ${name} (${Object.keys(row)}) VALUES (${Object.keys(row).fill("?")})`,
          Object.values(row),
        );
    database.close();
    put(path.join(home, "meta.json"), JSON.stringify({ id: ID, created_at: at(0) }));
    const journal = {
      a: { method: "turn/start", stable_turn_id: "turn_m1" },
      b: { method: "turn/interrupt", stable_turn_id: "turn_m1" },
    };
    put(path.join(home, "journal.json"), JSON.stringify({ session_id: ID, journal }));
    return home;
  }

  const inputs = ["--agentsview-db", "sessions.db", "--meta", "meta.json", "--mutations", "journal.json"];
  const rebuild = (home, folder = "out") =>
    evener(home, ["reconstruct", ID, ...inputs, "--output-dir", folder, "-json"]);

  test("stages a transcript that a strict reading takes, and never over another", async () => {
    const home = homeWithArchive();
    const report = JSON.parse((await rebuild(home)).stdout);
    expect(report).toMatchObject({ entries: 5, tool_calls: 1, missing_tool_outputs: 1, recovered_through: at(5) });
    const { turns } = JSON.parse((await evener(home, ["transcript", ID, "--state-dir", "out", "-json"])).stdout);
    expect(turns.map(({ kind }) => kind)).toEqual([
      "USER_INPUT",
      "ASSISTANT",
      "TOOL_RESULTS",
      "TURN_FAILURE",
      "STEERING",
    ]);
    const [header, prompt, response, , failure] = fs
      .readFileSync(report.transcript_path, "utf8")
      .split("\n", 5)
      .map((line) => JSON.parse(line));
    expect(header).toMatchObject({ system_prompt: "Be brief.", model: "m1", working_dir: "/w" });
    expect(prompt.turn.client_mutation_id).toBe("a");
    expect(response.turn).toMatchObject({ usage: { total_tokens: 7 }, message: { content: [{ kind: "tool_call" }] } });
    expect(failure.turn.error).toEqual({ message: "It broke." });
    expect(await rebuild(home)).toMatchObject({ status: 1, stderr: expect.stringContaining("exists already") });
    expect((await rebuild(home, ".local/state/evener/projects/x")).stderr).toContain("in an agent's store");
  });

  test.each([
    [/missing or doubled/, ({ messages }) => messages.pop()],
    [/has no result/, (tables) => tables.tool_result_events.pop()],
    [/are no object/, ({ tool_calls }) => Object.assign(tool_calls[0], { input_json: "[]" })],
    [/no one message/, ({ messages }) => Object.assign(messages[3], { source_subtype: "TOOL", timestamp: at(4) })],
    [/not in the round/, ({ messages }) => Object.assign(messages[3], { source_subtype: "USER_INPUT" })],
    [/unknown kind "NOVEL"/, ({ messages }) => Object.assign(messages[5], { source_subtype: "NOVEL" })],
    [/messages\.ordinal holds/, ({ messages }) => Object.assign(messages[5], { ordinal: "x" })],
  ])("refuses a doubtful archive, and writes nothing: %s", async (cause, spoil) => {
    const home = homeWithArchive(spoil);
    expect(await rebuild(home)).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
    expect(fs.existsSync(path.join(home, "out"))).toBe(false);
  });
});
