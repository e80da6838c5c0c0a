import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { opencode } from "../src/agents/opencode/index.ts";
import { processesOf } from "../src/io/processes.ts";
import { FIXTURES, homeWith, json, put, run, tempDir, truthOf } from "./support/cli.js";
import { addOpencodeSession, databaseIn, withOpencodeDatabase } from "./support/opencode.js";

const listingOf = (home) => opencode.store.list({ home, cwd: home, vars: {}, platform: "linux" });

function eventsOf(home, kind) {
  const events = [];
  const [session] = listingOf(home).sessions;
  opencode.open(session, (event) => events.push(event)).finish();
  return events.filter((event) => event.kind === kind);
}

function changed(scenario, sql) {
  const home = homeWith(`opencode/${scenario}`);

  withOpencodeDatabase(home, (db) => db.exec(sql));
  return home;
}

/** A store whose one session has these rows, a second apart unless a row gives its own time. */
function storeWith(...rows) {
  const start = Date.UTC(2026, 0, 5);
  const inserts = rows.map(([type, { at, ...data }], index) => {
    const created = start + (at ?? index) * 1000;
    const text = JSON.stringify({ time: { created, completed: created + 100 }, ...data });
    return `INSERT INTO session_message (id, session_id, type, seq, time_created, time_updated, data)
      SELECT 'msg_${index}', id, '${type}', ${index}, ${created}, ${created}, '${text}' FROM session_v2;`;
  });
  return changed(
    "v2-provider-auth",
    `DELETE FROM session_message; UPDATE session_v2 SET time_created = ${start}; ${inserts.join("")}`,
  );
}

const PROMPT = ["user", { text: "Go." }];
const answer = (more) => ["assistant", { finish: "stop", content: [{ type: "text", text: "Done." }], ...more }];
const call = (name, input, state) => ({
  finish: "tool-calls",
  content: [{ type: "tool", id: "c1", name, state: { status: "completed", input, ...state } }],
});
const endsIn = (home) => eventsOf(home, "run_end").map(({ outcome }) => outcome);

describe("what its tools did", () => {
  test("a patch's changes, with where a file came from", () => {
    expect(eventsOf(homeWith("opencode/v2-ok-patch"), "tool_result")[0].changes).toMatchObject([
      { path: "n.txt", change: "create" },
      { path: "NOTES.md", change: "delete" },
      { path: "c2.js", movedFrom: "cart.js", hunks: [{ line: 1 }] },
    ]);
  });

  test("writes, refusals, scripts, instructions and a background job", async () => {
    const home = homeWith("opencode/v2-tools");
    const results = eventsOf(home, "tool_result");
    expect(results.flatMap(({ changes = [] }) => changes.map(({ change }) => change))).toEqual(["create", "modify"]);
    expect(results.filter(({ name }) => name === "shell").map(({ outcome }) => outcome)).toEqual([
      "denied",
      "denied",
      "error",
      "running",
      "ok",
    ]);
    expect(results.filter(({ call }) => call.nested).map(({ outcome }) => outcome)).toEqual(["ok", "error"]);
    expect(eventsOf(home, "instructions").map(({ name }) => name)).toEqual(["tidy", "/home/dev/project/web/AGENTS.md"]);
    expect(eventsOf(home, "job_end")).toMatchObject([{ status: "failed", exitCode: 1 }]);
    expect((await run(home, ["review", truthOf("opencode/v2-tools").session])).stdout).toMatch(/npm test` FAILED/);
  });

  test("the user's answer, refusal and own command", () => {
    const home = homeWith("opencode/v2-ok-terminal");
    expect(eventsOf(home, "tool_result")).toMatchObject([
      { answers: [{ question: "Which?" }] },
      { outcome: "declined" },
    ]);
    expect(endsIn(home)).toEqual(["completed", "completed", "cancelled", "completed"]);
    expect(eventsOf(home, "user_shell_output")).toMatchObject([{ exitCode: 1 }]);
  });

  test("a call that was lost with its server is named", async () => {
    const { findings } = await json(homeWith("opencode/v2-killed-mid-tool"), ["diagnose", "--all"]);
    expect(findings[0].description).toContain("deploy.sh");
  });

  test("a subagent in the background ends with its notification", () => {
    const started = call("subagent", { agent: "general" }, { metadata: { sessionID: "ses_child", status: "running" } });
    const news = ["synthetic", { text: "", metadata: { source: "subagent", childID: "ses_child", state: "error" } }];
    expect(eventsOf(storeWith(PROMPT, answer(started), news), "job_end")).toMatchObject([
      { status: "failed", childId: "ses_child" },
    ]);
  });
});

describe("turns", () => {
  const error = { type: "provider.transport", message: "Closed" };
  const [listing, reminder] = [answer(call("shell", { command: "ls" })), ["synthetic", { text: "Go on." }]];

  test.each([
    ["an answer that was cut off and went on", [answer({ finish: "length" }), reminder, answer()], ["completed"]],
    ["an error that was got over", [answer({ finish: "error", error }), reminder, answer()], ["completed"]],
    ["a notice long after the answer", [answer(), ["synthetic", { text: "Note.", at: 60 }]], ["completed"]],
    ["a retry that is due", [answer({ finish: "error", error, retry: { attempt: 1, error } })], []],
    ["a failure before any response", [["idle", { outcome: "failed", error }]], ["failed"]],
    ["Escape before any response", [["idle", { outcome: "interrupted" }]], ["cancelled"]],
    ["a prompt in mid-turn", [listing, PROMPT, answer()], ["completed"]],
    [
      "a prompt after a crash",
      [listing, ["user", { text: "Again.", at: 60 }], answer({ at: 61 })],
      ["abandoned", "completed"],
    ],
  ])("%s", (_, rows, ends) => expect(endsIn(storeWith(PROMPT, ...rows))).toEqual(ends));

  test("a session that moved starts in its first folder", () => {
    const move = { location: { directory: "/new" }, previous: { location: { directory: "/old" } } };
    expect(eventsOf(storeWith(PROMPT, ["location-switched", move]), "session_info")).toMatchObject([
      { workspace: "/old", version: "2.2.5" },
      { workspace: "/new", moved: true },
    ]);
  });

  test("a row or a part of an unknown type is counted", async () => {
    const home = storeWith(PROMPT, ["dream", {}], ["model-switched", {}], answer({ content: [{ type: "song" }] }));
    const [{ coverage }] = (await json(home, ["diagnose", "--all"])).sessions;
    expect(coverage.unknown_kinds).toEqual({ "session_message/dream": 1, song: 1 });
  });

  test("content that lies in session_part is read", () => {
    const sql = `INSERT INTO session_part SELECT m.id, session_id, key, 'x', NULL, time_created, time_updated, value
        FROM session_message m, json_each(data, '$.content');
      UPDATE session_message SET data = json_set(data, '$.content', json('[]'))`;
    expect(eventsOf(changed("v2-ok-fix-and-test", sql), "tool_call").map(({ name }) => name)).toEqual([
      "shell",
      "read",
      "edit",
      "shell",
    ]);
  });
});

describe("an upgraded store", () => {
  const promptsIn = (home) => eventsOf(home, "user_input").map(({ text }) => text);

  test("has its session once, with the turns of both versions in order", () => {
    const home = homeWith("opencode/v2-ok-upgraded");
    expect(listingOf(home)).toMatchObject({ sessions: [{}], unreadable: [] });
    expect(promptsIn(home)).toEqual(["Run the tests.", "Fix it.", "What changed?"]);
  });

  test.each([
    ["version 1 has deleted", "DELETE FROM part; DELETE FROM message; DELETE FROM session", "Fix it."],
    ["version 2 never copied", "DELETE FROM session_message; DELETE FROM session_v2", "What changed?"],
  ])("keeps a session that %s", (_, sql, second) => {
    expect(promptsIn(changed("v2-ok-upgraded", sql))).toEqual(["Run the tests.", second]);
  });
});

describe("a database of a shape that is not known", () => {
  const unknown = (words) => [{ error: expect.stringContaining(words), outrun_by: "opencode" }];

  test.each([
    ["a new table beside the old", "CREATE TABLE session_v3 AS SELECT * FROM session_v2", 1, "session_v3"],
    ["a table under any name", "CREATE TABLE journal AS SELECT * FROM session_message", 1, "journal"],
    ["a renamed table", "ALTER TABLE session_v2 RENAME TO threads", 0, "threads"],
    ["a renamed column", "ALTER TABLE session_message RENAME data TO body", 1, "session_message (without data)"],
    ["no table of messages", "DROP TABLE session_message", 1, "session_v2"],
  ])("%s is named", (_, sql, count, words) => {
    const { sessions, unreadable } = listingOf(changed("v2-ok-fix-and-test", sql));
    expect(sessions).toHaveLength(count);
    expect(unreadable).toMatchObject(unknown(words));
  });

  test("an empty table, or one about something else, is not", () => {
    const home = tempDir();
    withOpencodeDatabase(home, (db) => {
      addOpencodeSession(db, 1, "Hello.");
      db.exec("CREATE TABLE session_v3 (id); CREATE TABLE department AS SELECT 1 AS id");
    });
    expect(listingOf(home).unreadable).toEqual([]);
  });
});

test.runIf(process.platform === "linux").each([
  ["v2-killed-mid-tool", "live"],
  ["v2-ok-fix-and-test", "unknown"],
])("to a service that has the database open, %s is %s", async (scenario, ownership) => {
  const home = homeWith(`opencode/${scenario}`);
  const code = `require("fs").openSync(process.argv[4]); console.log(); setInterval(() => {}, 1000);`;
  const child = spawn(process.execPath, [
    put(`${home}/bin/opencode2.js`, code),
    "serve",
    "--service",
    databaseIn(home),
  ]);
  onTestFinished(() => child.kill());
  await once(child.stdout, "data");
  const [session] = listingOf(home).sessions;
  // The list of processes is kept for a moment, so it may be older than the child.
  await expect.poll(() => processesOf("opencode2").map(({ pid }) => pid), { timeout: 20_000 }).toContain(child.pid);
  expect(opencode.store.owner({ ...session, modifiedAt: Date.now() + 5000 })).toBe(ownership);
  expect(opencode.store.owner({ ...session, modifiedAt: Date.now() - 3600_000 })).toBe("unknown");
});

test("a command that opencode 2 runs finds its own session", async () => {
  const { session } = truthOf("opencode/v2-ok-fork");
  const env = { OPENCODE_SESSION_ID: session };
  expect((await run(homeWith("opencode/v2-ok-fork"), ["evidence", "--json"], { env })).stdout).toContain(session);
});

test("a rule in opencode 2's own spelling is seen", () => {
  const data = {
    permission: { bash: "allow" },
    permissions: [{ action: "shell", resource: "git push*", effect: "deny" }],
  };
  const setup = { settings: [{ path: "opencode.json", data }] };
  expect(opencode.guards.ruleOn({ words: ["git", "push"] }, setup)).toMatchObject({ decision: "deny" });
  expect(opencode.guards.mayOverride(setup)).toBe(true);
});

describe.each([
  [1, { bash: 1 }, 109 + 64],
  [2, { bash: 1, edit: 1, shell: 1 }, 109 + 64 + 74 + 87 + 100],
])("an export of version %i", (version, tool_calls, output) => {
  const text = fs.readFileSync(path.join(FIXTURES, `opencode/v2-ok-upgraded/export-${version}.json`), "utf8");
  const { info, messages } = JSON.parse(text);
  const saved = (content) => put(`${tempDir()}/session.json`, content);

  test.each([
    ["as it is", text],
    ["after other lines", `[plugin] ready\nExporting session: ${info.id}\n${text}\nDone\n`],
    ["on the line of its announcement", `Exporting session: ${info.id}${text}`],
    ["from PowerShell", Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["with a byte order mark", `\uFEFF${text}`],
    ["on one line, in another order", JSON.stringify({ messages, info })],
    ["from the API", JSON.stringify({ data: { info, messages } })],
    ["compressed", gzipSync(text)],
  ])("is read %s", async (_, content) => {
    expect((await json(tempDir(), ["diagnose", saved(content)])).sessions).toMatchObject([
      {
        id: info.id,
        runtime: "opencode",
        workspace: "/home/dev/project",
        tool_calls,
        tool_errors: 1,
        tokens: { output },
        last_turn: "completed",
      },
    ]);
  });

  test.each(["transcript", "review", "claims", "usage", "tree", "jobs", "trace", "evidence", "status", "scan"])(
    "is taken by %s",
    async (command) => {
      const { status, stdout, stderr } = await run(tempDir(), [command, saved(text)]);
      expect([status, stderr, stdout === ""]).toEqual([0, "", false]);
    },
  );

  test("that is cut short is named as such", async () => {
    const file = saved(text.slice(0, 3000));
    const { status, stderr } = await run(tempDir(), ["diagnose", file]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/session\.json.*cut\s+short/s)]);
  });

  test("leads lock to the stored session, or says that there is none", async () => {
    const args = ["lock", saved(text), "--watch-ms", "0"];
    expect((await run(homeWith("opencode/v2-ok-upgraded"), args)).status).toBe(0);
    expect((await run(tempDir(), args)).stderr).toContain("is an export");
  });
});

test("a sanitized export says what it lacks", async () => {
  const file = path.join(FIXTURES, "opencode/v2-tools/export-sanitized.json");
  const [session] = (await json(tempDir(), ["diagnose", file])).sessions;
  expect(session).toMatchObject({ tool_calls: truthOf("opencode/v2-tools").tool_calls, workspace: null });
  expect(session.coverage.unreadable).toMatchObject([{ error: expect.stringContaining("--sanitize") }]);
});
