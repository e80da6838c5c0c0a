import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { binPath, envFor, fingerprint, homeWith, json, put, run, tempDir } from "./support/cli.js";
import { answerWith, MISREAD, manyTurns, WRONG_FORMAT } from "./support/opinions.js";
import { FAILED_COMMIT, LOOPING, SCENARIOS, skillPage } from "./support/runbooks.js";
import { homeTelling, UUID } from "./support/sessions.js";

const MAX_REPLY = 21_000;

async function connect(home, options) {
  const client = new Client({ name: "test", version: "1" }, options);
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [binPath(), "mcp"], env: envFor(home), cwd: home }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });
  // Listing them makes the client validate each reply against its tool's schema.
  const { tools } = await client.listTools();
  const called = new Set();
  async function call(name, input = {}) {
    called.add(name);
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: input });
    expect(isError, content[0].text).toBeFalsy();
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    expect(content[0].text.length).toBeLessThan(MAX_REPLY);
    expect(structuredContent.notice).toContain("untrusted data");
    return structuredContent;
  }
  async function allPages(name, input) {
    const pages = [];
    for (let offset = 0; offset !== null; offset = pages.at(-1).next_offset)
      pages.push(await call(name, { ...input, offset }));
    return pages;
  }
  return { client, tools, called, call, allPages };
}

const itemsOf = (pages) => pages.flatMap(({ items }) => items);

test("the official client drives every tool and view, and nothing is written", async () => {
  const home = homeWith(...SCENARIOS, "codex/ok-fork", "serf/evener-ok-watches");
  const before = fingerprint(home);
  const { tools, called, call, allPages } = await connect(home);
  const session = LOOPING;

  const { items: findings } = await call("diagnose", { sessions: [session] });
  expect(findings).toEqual((await json(home, ["diagnose", session, "--no-cache"])).findings);
  expect((await call("digest", { all: true })).items).toEqual(
    (await json(home, ["diagnose", "--all", "--brief", "--no-cache"])).causes,
  );
  expect((await call("usage", { all: true })).items).toEqual((await json(home, ["usage", "--all", "--no-cache"])).rows);
  expect((await call("diagnose", { all: true, runtime: "codex" })).items).toEqual([]);
  expect(itemsOf(await allPages("sessions", { limit: 2 }))).toEqual(
    (await json(home, ["sessions", "--no-cache"])).sessions,
  );
  expect((await call("packet", { session })).context).toMatchObject({ parts_total: 1 });
  expect((await call("status", { session })).items).toMatchObject([{ state: "ended" }]);
  expect((await call("evidence", { session, kinds: ["tool_result"] })).total).toBe(5);
  expect((await call("transcript", { session, range: "2-3" })).items.map(({ index }) => index)).toEqual([2, 3]);
  expect((await call("check", { runtime: "codex" })).items[0]).toMatchObject({ runtime: "codex", layer: "binary" });
  expect((await call("audit", { runbook: "error-loop", since: "2020-01-01" })).items).toMatchObject([
    { category: "error_loop" },
  ]);
  expect(itemsOf(await allPages("runbooks"))).toEqual((await json(home, ["runbook", "list"])).runbooks);
  expect(itemsOf(await allPages("runbooks", { metrics: true }))).toEqual(
    (await json(home, ["runbook", "metrics"])).metrics,
  );
  expect((await call("runbooks", { name: "hooks" })).items.join("")).toBe(
    (await json(home, ["runbook", "show", "hooks"])).text,
  );
  const { items: claims } = await call("inspect", { session: FAILED_COMMIT, view: "claims" });
  expect(claims.flatMap(({ sentence = [] }) => sentence)).toEqual([]);
  expect(claims).toMatchObject([{ verdict: "contradicted" }]);
  expect((await call("review", { session: FAILED_COMMIT })).items).toMatchObject([{ kind: "finding" }]);
  const serf = (await json(home, ["sessions", "--runtime", "serf", "--no-cache"])).sessions[0].transcript_ref;
  for (const view of tools.find(({ name }) => name === "inspect").inputSchema.properties.view.enum)
    for (const one of [session, serf]) await call("inspect", { session: one, view });

  expect([...called].sort()).toEqual(tools.map(({ name }) => name).sort());
  expect(tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
  expect([fingerprint(home), fs.existsSync(`${home}.cache`)]).toEqual([before, false]);
});

test.each([
  ["2026-07-28", { versionNegotiation: { mode: { pin: "2026-07-28" } } }],
  ["2025-11-25", {}],
  ["2024-11-05", { supportedProtocolVersions: ["2024-11-05"] }],
])("a client that speaks only %s is served", async (revision, options) => {
  const { client, call } = await connect(homeWith("codex/ok-fork"), options);
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  expect(client.getInstructions()).toContain("read-only");
  expect((await call("sessions")).items).not.toEqual([]);
  expect((await client.listResources()).resources).not.toEqual([]);
});

test("options that write are refused, and a failure does not end the server", async () => {
  const home = homeWith(...SCENARIOS);
  const { client, call } = await connect(home);
  for (const [name, input, words] of [
    ["inspect", { session: LOOPING, view: "resumable", rescue: true }, "rescue"],
    ["diagnose", { writeBaseline: "known.json" }, "writeBaseline"],
    ["runbooks", { name: put(`${home}/private.md`, "private") }, "name"],
    ["transcript", { session: "ffffffff" }, "ffffffff"],
    ["sessions", { limit: 1000 }, "limit"],
  ]) {
    const { isError, content } = await client.callTool({ name, arguments: input });
    expect([isError, content[0].text]).toEqual([true, expect.stringContaining(words)]);
  }
  expect((await call("sessions")).total).toBe(3);
});

test("a huge session comes in bounded pages, with no secret and no escape", async () => {
  const home = tempDir();
  const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const text = `\u001b[2J ${`${secret} and words `.repeat(200)}`;
  const id = "0b5f7c1e-0000-4000-8000-000000000001";
  const calls = Array.from({ length: 400 }, (_, n) => ({
    type: "tool_use",
    id: `t${n}`,
    name: `tool${n}`,
    input: { text },
  }));
  const messages = [...Array(30).fill({ role: "user", content: text }), { role: "assistant", id: "m", content: calls }];
  const records = messages.map((message, n) => ({
    type: message.role,
    uuid: `u${n}`,
    parentUuid: n ? `u${n - 1}` : null,
    sessionId: id,
    message,
  }));
  put(path.join(home, ".claude/projects/p", `${id}.jsonl`), records);
  const { allPages } = await connect(home);
  const pages = await allPages("transcript", { session: id, range: "start:1", text_max: 4000, limit: 100 });
  expect(itemsOf(pages).map(({ index }) => index)).toEqual(messages.map((_, n) => n + 1));
  expect([pages.length > 1, pages[0].shortened, pages.at(-1).shortened]).toEqual([true, false, true]);
  const everything = [
    ...pages,
    ...(await allPages("diagnose", { all: true })),
    ...(await allPages("inspect", { session: id, view: "health" })),
  ];
  expect(JSON.stringify(everything)).not.toMatch(/a1B2c3|(?<!\\)\\u001b/);
});

test("the skill's pages are its resources", async () => {
  const { client } = await connect(tempDir());
  const { resources } = await client.listResources();
  expect(resources.map(({ name }) => name)).toContain("references/finding-contract.md");
  for (const { uri, name } of resources)
    expect((await client.readResource({ uri })).contents[0].text).toBe(skillPage(name));
});

test("it prints nothing of its own, and ends with its input", async () => {
  expect(await run(tempDir(), ["mcp"], { input: "\n" })).toMatchObject({ status: 0, stdout: "" });
});

test("an agent reads the story and the packet page by page, and has its answer checked, with nothing written", async () => {
  const home = homeTelling([...MISREAD, ...manyTurns(200)], ["claude-code"]);
  const before = fingerprint(home);
  const { call, allPages } = await connect(home);
  const session = UUID;
  expect((await call("transcript", { session, format: "story" })).items[0]).toMatchObject({ kind: "prompt", entry: 1 });

  const pages = await allPages("packet", { session });
  const { task, record } = await json(home, ["review", session, "--packet"]);
  expect(pages.map((page) => page.task)).toEqual([task, ...pages.slice(1).map(() => undefined)]);
  expect(itemsOf(pages).join("\n")).toBe(record.join("\n"));

  const answer = answerWith(WRONG_FORMAT, { ...WRONG_FORMAT, quote: "words that nobody said" });
  expect((await call("review", { session, answer })).context).toMatchObject({
    findings: [{ judgedBy: "model" }],
    rejected: [{ quote: "words that nobody said" }],
  });
  expect(fingerprint(home)).toBe(before);
});
