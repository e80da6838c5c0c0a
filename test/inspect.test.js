import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { filesUnder, fingerprint, homeWith, json, put, run, tempDir, truthOf } from "./support/cli.js";

const ask = (scenario, command, ...flags) => json(homeWith(scenario), [command, truthOf(scenario).session, ...flags]);
const show = (scenario, command, ...flags) => run(homeWith(scenario), [command, truthOf(scenario).session, ...flags]);

describe.each(["claude-code/ok-subagent", "codex/ok-subagent", "muse/ok-subagents", "serf/evener-ok-tree"])(
  "%s",
  (scenario) => {
    const truth = truthOf(scenario);

    test("sessions, tree and jobs agree on its children", async () => {
      const row = (await json(homeWith(scenario), ["sessions"])).sessions.find(
        (each) => each.session_id === truth.session,
      );
      const { jobs, delegates = [] } = await ask(scenario, "jobs");
      const children = (await ask(scenario, "tree")).children.filter((child) => child.edge === "delegate");
      expect(row).toMatchObject({ runtime: truth.runtime, is_subagent: false, delegate_count: children.length });
      const refs = (items) => items.flatMap((item) => item.transcript_ref ?? []).sort();
      expect(refs([...jobs, ...delegates])).toEqual(refs(children));
    });

    test("its calls and tokens are the true ones", async () => {
      expect((await ask(scenario, "transcript", "--health")).tool_calls).toEqual(truth.tool_calls);
      const { totals } = await ask(scenario, "apilog");
      expect([totals.input_tokens, totals.output_tokens]).toEqual([truth.tokens.input, truth.tokens.output]);
    });
  },
);

describe("transcript", () => {
  test("a range is a slice of the whole", async () => {
    const turns = async (...flags) => (await ask("codex/error-loop-code-mode", "transcript", ...flags)).turns;
    const all = await turns();
    expect(await turns("--range", "last:3")).toEqual(all.slice(-3));
    expect(await turns("--range", "2-4")).toEqual(all.slice(1, 4));
    expect(await turns("--range", "start:99")).toEqual([]);
    expect(all[1].tool_calls).toMatchObject([{ name: "exec" }, { name: "exec_command", nested: true }]);
  });

  test("a range that cannot be parsed is wrong usage", async () => {
    expect(await show("codex/ok-fork", "transcript", "--range", "9-2")).toMatchObject({ status: 2, stdout: "" });
  });

  test.each([
    ["claude-code/hook-blocked", /← Bash \(hook_blocked\).*\n· hook .* on PreToolUse: blocked/],
    ["claude-code/background-task-failed", /· job \w+ failed: exit_nonzero \(exit \d+\)/],
    ["serf/evener-provider-errors", /· provider error: quota, status 429/],
  ])("it shows what happened beside the words in %s", async (scenario, evidence) => {
    expect((await show(scenario, "transcript")).stdout).toMatch(evidence);
  });

  test("a secret is redacted before its text is cut, and text cannot pass for a heading", async () => {
    const home = tempDir();
    const secret = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
    const content = [{ kind: "text", text: `a\n### [9] FAKE\n${secret}` }];
    const log = put(path.join(home, "s.transcript.jsonl"), [
      { kind: "header", format_version: 2, session_id: "s" },
      { kind: "entry", seq: 0, turn: { kind: "USER_INPUT", message: { content } } },
    ]);
    const { stdout } = await run(home, ["transcript", log, "--text-max", "35"]);
    expect(stdout).toContain("\n> ### [9] FAKE\n");
    expect(stdout).not.toContain(secret.slice(4, 12));
  });

  test.each(["codex/corrupt-log", "serf/evener-corrupt-transcript"])(
    "--health reads on, and lists the corrupt lines of %s",
    async (scenario) => {
      const result = await show(scenario, "transcript", "--health");
      expect(result).toMatchObject({ status: 0, stdout: expect.stringMatching(/calls=\d.*line \d+ \(byte/s) });
    },
  );
});

describe("apilog", () => {
  test("a cache write is uncached input", async () => {
    const { calls } = await ask("claude-code/cache-miss", "apilog", "--cache-spikes");
    expect(calls.length).toBeGreaterThan(1);
    for (const call of calls) expect(call.uncached_input_tokens).toBe(call.input_tokens + call.cache_write_tokens);
  });

  test("a retry storm is one group", async () => {
    const health = await ask("claude-code/provider-retry-storm", "apilog", "--health");
    expect(health).toMatchObject({ retry_storm_groups: 1, unsettled_groups: 0, errors_by_class: { retryable: 4 } });
  });

  test("empty responses count even where no attempt is logged", async () => {
    expect((await ask("claude-code/empty-response", "apilog", "--empty")).totals.empties).toBe(2);
  });

  test("without its API log, a serf session's calls come from the transcript", async () => {
    const home = homeWith("serf/evener-ok-basic");
    const { session, tokens } = truthOf("serf/evener-ok-basic");
    const apiLog = filesUnder(home).find((file) => file.endsWith(".api.jsonl"));
    fs.rmSync(apiLog);
    expect(await json(home, ["apilog", session])).toMatchObject({
      totals: { input_tokens: tokens.input, avg_latency_ms: null },
      coverage: { unreadable: [{ path: apiLog }] },
    });
  });
});

test("what an agent does not record is null, not zero", async () => {
  const scenario = "codex/provider-500";
  expect((await ask(scenario, "watches")).watches).toBeNull();
  expect(await show(scenario, "mutations")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("not recorded by codex"),
  });
  expect((await ask(scenario, "apilog", "--health")).retry_storm_groups).toBeNull();
  expect(await ask(scenario, "transcript", "--health")).toMatchObject({
    stale_notifications: null,
    user_corrections: null,
  });
});

test.each(["claude-code/subagent-failed-background", "codex/subagent-failed", "muse/delegate-failed"])(
  "jobs shows the failed subagent of %s",
  async (scenario) =>
    expect((await ask(scenario, "jobs")).jobs).toMatchObject([{ type: "delegate", status: "failed" }]),
);

test("a helper is no job and no delegate", async () => {
  expect((await ask("muse/ok-helper-failed", "tree")).children).toMatchObject([{ edge: "helper" }]);
  expect((await ask("muse/ok-helper-failed", "jobs")).jobs).toEqual([]);
});

test("sessions lists one whose meta file is corrupt, and --limit says what it left out", async () => {
  const home = homeWith("serf/evener-ok-tree");
  for (const meta of filesUnder(home).filter((file) => file.endsWith(".meta.json"))) put(meta, "{");
  expect(await json(home, ["sessions", "--limit", "2"])).toMatchObject({
    sessions: [{}, {}],
    elided: 5,
    unreadable: [],
  });
});

test("plugins finds each kind of fault, and writes nothing", async () => {
  const store = tempDir();
  const at = (...names) => path.join(store, ...names);
  const write = (name, value) => put(at(name), JSON.stringify(value));
  const entry = (name, more) => [{ installPath: at("cache/m", name, "1"), version: "1", enabled: true, ...more }];
  write("cache/m/drifted/1/.claude-plugin/plugin.json", { version: "2" });
  write("cache/m/stray/1/.claude-plugin/plugin.json", {});
  put(at("cache/m/broken/1/.codex-plugin/plugin.json"), "{");
  const drifted = entry("drifted", { autoUpgrade: true, source: { source: "directory" } });
  write("installed_plugins.json", { plugins: { broken: entry("broken"), drifted, gone: entry("gone") } });
  for (const name of ["old", "plain"]) write(`${name}/.claude-plugin/marketplace.json`, {});
  put(at("old/.git/HEAD"), "");
  const market = (name) => ({
    source: { source: "github" },
    installLocation: at(name),
    lastUpdated: "2020-01-01T00:00:00Z",
  });
  write("known_marketplaces.json", { lost: market("lost"), old: market("old"), plain: market("plain") });

  const before = fingerprint(store);
  const findings = await json(tempDir(), ["plugins", "--store-root", store], { env: { PATH: "" } });
  expect(findings.map(({ level, category, message }) => `${level} ${category} ${message.split(/[: ]/)[0]}`)).toEqual([
    "FAIL component broken",
    "WARN registry drifted",
    "OK component drifted",
    "WARN autoupgrade drifted",
    "FAIL registry gone",
    "WARN registry no",
    "FAIL marketplace lost",
    "WARN marketplace old",
    "FAIL marketplace plain",
    "WARN environment git",
    "OK environment the",
  ]);
  expect(fingerprint(store)).toBe(before);
});
