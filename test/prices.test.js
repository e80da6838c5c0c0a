import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { isSameModel } from "../src/prices/model-names.ts";
import { json, put, run, tempDir } from "./support/cli.js";
import { addOpencodeSession, withOpencodeDatabase } from "./support/opencode.js";
import { ask, claudeRecords, codexRecords, logPath, recordsOf, say } from "./support/sessions.js";

const SONNET = "claude-sonnet-4-5";
const PROMPT = { input_tokens: 100_000 };
const costIn = async (home, ...flags) => (await json(home, ["usage", "--all", ...flags])).totals.usd;
const setPrices = (home, prices) => put(`${home}/.config/agent-doctor/prices.json`, JSON.stringify(prices));

/** Adds a session of one response, as Claude Code records its usage. */
function claudeBilled(model, usage, { time = "2026-01-05T10:00:00Z", home = tempDir(), after = [] } = {}) {
  const id = randomUUID();
  const [prompt, answer] = claudeRecords([ask(), say("Done.", { model })], id);
  Object.assign(answer.message, { id: `msg_${id}`, usage: { input_tokens: 0, output_tokens: 0, ...usage } });
  put(`${home}/.claude/projects/p/${id}.jsonl`, [
    ...[prompt, answer].map((record) => ({ ...record, timestamp: time })),
    ...after,
  ]);
  return home;
}

function piBilled(provider, model, usage) {
  const home = tempDir();
  const timestamp = "2026-01-05T10:00:00.000Z";
  const counts = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...usage };
  const answer = { role: "assistant", content: [], provider, model, usage: counts, stopReason: "stop" };
  put(`${home}/.pi/agent/sessions/--work-shop--/2026-01-05T10-00-00-000Z_one.jsonl`, [
    { type: "session", version: 3, id: "one", timestamp, cwd: "/work/shop" },
    { type: "message", id: "a", parentId: null, timestamp, message: { role: "user", content: "Go." } },
    { type: "message", id: "b", parentId: "a", timestamp, message: answer },
  ]);
  return home;
}

const written = (lifetime) => ({
  cache_creation_input_tokens: 100_000,
  cache_creation: { [`ephemeral_${lifetime}_input_tokens`]: 100_000 },
});

test.each([
  ["a cache write for five minutes", SONNET, written("5m"), 0.375],
  ["a cache write for an hour", SONNET, written("1h"), 0.6],
  ["a short context", SONNET, PROMPT, 0.3],
  ["a long context", SONNET, { input_tokens: 300_000 }, 1.8],
  ["fast mode", "claude-opus-4-6", { ...PROMPT, speed: "fast" }, 3],
  ["a region of Bedrock", `us.anthropic.${SONNET}-20250929-v1:0`, PROMPT, 0.33],
  ["Bedrock without a region", `global.anthropic.${SONNET}-20250929-v1:0`, PROMPT, 0.3],
  ["a cache write for an hour at Bedrock", `us.anthropic.${SONNET}-20250929-v1:0`, written("1h"), 0.66],
  ["Vertex", `${SONNET}@20250929`, PROMPT, 0.3],
  ["OpenRouter", "moonshotai/kimi-k2", PROMPT, 0.057],
  ["a way of routing at OpenRouter", "openai/gpt-5:nitro", PROMPT, 0.125],
  ["a free model", "moonshotai/kimi-k2:free", PROMPT, 0],
])("the price of %s", async (_, model, usage, usd) => {
  expect(await costIn(claudeBilled(model, usage))).toBeCloseTo(usd, 6);
});

test.each([
  ["day", "gpt-5.6-luna", { "2026-07-29T23:59:00Z": 0.1, "2026-07-30T00:01:00Z": 0.02 }],
  ["hour", "deepseek-reasoner", { "2026-01-05T08:00:00Z": 0.055, "2026-01-05T20:00:00Z": 0.0135 }],
])("a response has the rate of its own %s, cached or not", async (_, model, costs) => {
  const home = tempDir();
  let total = 0;
  for (const [time, usd] of Object.entries(costs)) {
    claudeBilled(model, PROMPT, { time, home });
    total += usd;
    for (const flags of [[], [], ["--no-cache"]]) expect(await costIn(home, ...flags)).toBeCloseTo(total, 6);
  }
});

test.each([
  ["priority", 2.5],
  ["fast", 2.5],
  ["flex", 0.5],
])("Codex's tier %s holds until the thread's settings change", async (tier, multiple) => {
  const home = tempDir();
  const turn = [ask(), say("Done.", { model: "gpt-5.5", usage: { input: 100_000, cached: 0, output: 0 } })];
  const tiers = ["default", tier, undefined];
  const records = codexRecords([...turn, ...turn, ...turn]).flatMap((record) => {
    if (record.payload.type !== "task_started") return record;
    const payload = { type: "thread_settings_applied", thread_settings: { service_tier: tiers.shift() } };
    return [{ ...record, payload }, record];
  });
  put(logPath(home, "codex"), records);
  expect(await costIn(home)).toBeCloseTo(0.5 * (2 + multiple), 6);
});

test("a cache write for an hour costs more in pi and in evener too", async () => {
  expect(await costIn(piBilled("anthropic", SONNET, { cacheWrite: 100_000, cacheWrite1h: 100_000 }))).toBe(0.6);
  const home = tempDir();
  const records = recordsOf("serf", [ask(), say()]);
  records[2].turn.usage = { input_tokens: 0, cache_write_tokens: 40_000, cache_write_1h_tokens: 100_000 };
  put(logPath(home, "serf"), records);
  const { totals } = await json(home, ["usage", "--all"]);
  expect(totals).toMatchObject({ tokens: { cache_write: 140_000 }, usd: 0.75 });
});

describe("the cost that the agent recorded", () => {
  test.each([
    ["counts where the list lacks the model", "house", "house-model", 1.25, 1.25],
    ["counts where the list has the model only at another provider", "github-copilot", SONNET, 1.25, 1.25],
    ["counts where the list lacks the provider", "house-gateway", "openai/gpt-oss-120b", 1.25, 1.25],
    ["does not count where the list has a price", "anthropic", SONNET, 1.25, 0.3],
    ["is no price if it is 0", "house", "house-model", 0, null],
    ["is all that a model on this machine can have", "ollama", "gpt-oss-120b", 0, null],
  ])("%s", async (_, provider, model, total, usd) => {
    const home = piBilled(provider, model, { input: 100_000, cost: { total } });
    expect([await costIn(home), await costIn(home, "--by", "tool")]).toEqual([usd, usd]);
  });

  test("is read from opencode", async () => {
    const home = tempDir();
    withOpencodeDatabase(home, (db) => addOpencodeSession(db, 1, "Hello.", { modelID: "house-model", cost: 0.75 }));
    expect(await costIn(home)).toBe(0.75);
  });

  test.each([
    [false, 2],
    [true, null],
  ])("is read from Claude Code, unless that guessed it: %s", async (hasUnknownModelCost, usd) => {
    const modelUsage = { "claude-unheard-9": { inputTokens: 100_000, costUSD: 2 } };
    const after = [{ type: "cost-state", modelUsage, hasUnknownModelCost }];
    expect(await costIn(claudeBilled("claude-unheard-9", PROMPT, { after }))).toBe(usd);
  });
});

describe("by model", () => {
  async function rowsFor(...models) {
    const home = tempDir();
    for (const model of models) claudeBilled(model, PROMPT, { home });
    return (await json(home, ["usage", "--all", "--by", "model"])).rows;
  }

  test("all spellings are one row, and each keeps its provider's price", async () => {
    const spellings = [`${SONNET}-20250929`, "anthropic/claude-sonnet-4.5", `eu.anthropic.${SONNET}-20250929-v1:0`];
    expect(await rowsFor(...spellings)).toMatchObject([{ key: SONNET, usd: 0.93 }]);
  });

  test("other versions and other snapshots are other rows", async () => {
    const models = ["gpt-4o-2024-05-13", "gpt-4o-2024-08-06", "gpt-4o-mini", "claude-sonnet-4", SONNET];
    expect((await rowsFor(...models)).map(({ key }) => key).sort()).toEqual(models.sort());
  });
});

describe("the user's own price", () => {
  test("is asked for where no other is known", async () => {
    const home = claudeBilled("house-model", { input_tokens: 1e6, output_tokens: 1e6, speed: "fast" });
    expect(await costIn(home)).toBe(null);
    expect((await run(home, ["usage", "--all"])).stdout).toMatch(/house-model[\s\S]*prices\.json/);
    const text = '\ufeff{\r\n  // ours\r\n  "house-model": { "input": 1, "output": 4, "fast": 2 },\r\n}';
    put(`${home}/.config/agent-doctor/prices.json`, text);
    expect(await costIn(home)).toBe(10);
  });

  test.each([
    [SONNET, `us.anthropic.${SONNET}-20250929-v1:0`, 10],
    [`${SONNET}-20250929`, SONNET, 10],
    ["anthropic/claude-sonnet-4.5", "anthropic/claude-sonnet-4.5", 10],
    ["anthropic/claude-sonnet-4.5", SONNET, 0.3],
    ["gpt-4o-2024-05-13", "gpt-4o-2024-08-06", 0.25],
  ])("of 100 for %s makes %s cost %f", async (key, model, usd) => {
    const home = claudeBilled(model, PROMPT);
    setPrices(home, { [key]: { input: 100, output: 100 } });
    expect(await costIn(home)).toBe(usd);
  });
});

test("a way of routing makes no other model, but a free one and a tag do", () => {
  expect(isSameModel("openai/gpt-5:nitro", "gpt-5")).toBe(true);
  expect([isSameModel("openai/gpt-5:free", "gpt-5"), isSameModel("qwen3:8b", "qwen3:32b")]).toEqual([false, false]);
});
