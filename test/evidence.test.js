import { createHash } from "node:crypto";
import fs from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { filesUnder, json, put, run } from "./support/cli.js";
import { recordsOf, sessionOf } from "./support/installs.js";

const sum = (counts) => counts.reduce((total, count) => total + count, 0);

describe("evidence", () => {
  test("takes the current session from its agent's variable, and never guesses", async () => {
    const { home, log, ref } = sessionOf("muse/ok-fix-and-test");
    const env = { MUSE_CURRENT_SESSION_LOG: log };
    expect((await json(home, ["evidence"], { env })).events).toEqual(
      (await json(home, ["evidence", "--session-id", ref])).events,
    );
    expect((await run(home, ["evidence"])).stderr).toContain("never guessed");
    expect((await run(home, ["evidence"], { env: { ...env, CODEX_THREAD_ID: "x" } })).stderr).toContain("ambiguous");
  });

  test.each([
    ["codex/ok-polling", "CODEX_THREAD_ID"],
    ["claude-code/ok-polling", "CLAUDE_CODE_SESSION_ID"],
  ])("finds %s through %s", async (scenario, variable) => {
    const { home, id, ref } = sessionOf(scenario);
    expect((await json(home, ["evidence"], { env: { [variable]: id } })).ref).toBe(ref);
  });

  test("fails closed on a workspace that differs, is ambiguous or is unknown", async () => {
    const { home, log, truth } = sessionOf("muse/ok-fix-and-test");
    const ask = (workspace) => run(home, ["evidence", "--session-log", log, "--workspace", workspace]);
    const refusal = (words) => ({ status: 1, stdout: "", stderr: expect.stringContaining(words) });
    expect((await ask(truth.workspace)).status).toBe(0);
    expect(await ask(home)).toEqual(refusal("belongs to the workspace"));
    const moved = { payload_type: "runtime.session.metadata", payload: { record: { workspace_root: "/other" } } };
    put(log, [...recordsOf(log), { ...moved, sequence: 9999 }]);
    expect(await ask(truth.workspace)).toEqual(refusal("ambiguous"));
    put(log, fs.readFileSync(log, "utf8").replaceAll("workspace_root", "unknown"));
    expect(await ask(truth.workspace)).toEqual(refusal("records no workspace"));
  });

  test("keeps half of the room for the main stream, and counts what it leaves out", async () => {
    const { home, ref } = sessionOf("muse/ok-subagents");
    const all = await json(home, ["evidence", ref]);
    const { events, streams, omitted } = await json(home, ["evidence", ref, "--limit", "4"]);
    expect(streams.map(({ shown }) => shown)).toEqual([2, 1, 1]);
    expect([all.omitted.total, events.length + omitted.total]).toEqual([0, all.events.length]);
    expect(events.at(-1)).toEqual(all.events.at(-1));
  });

  test("filters by kind, tool, path, run and sequence", async () => {
    const { home, ref, truth } = sessionOf("muse/ok-fix-and-test");
    const events = async (...filters) => (await json(home, ["evidence", ref, ...filters])).events;
    const [edit, ...others] = await events("--kind", "tool_call", "--tool", "edit_file");
    expect(others).toHaveLength(truth.tool_calls.edit_file - 1);
    const onPath = await events("--path", edit.paths[0], "--run-id", edit.run_id, "--from-seq", String(edit.seq));
    expect(onPath.slice(0, 2)).toMatchObject([edit, { kind: "tool_result", call_id: edit.call_id }]);
    expect((await events("--to-seq", String(edit.seq))).at(-1)).toEqual(edit);
    expect(await events("--run-id", "none")).toEqual([]);
    expect((await run(home, ["evidence", ref, "--kind", "constructor"])).status).toBe(2);
  });
});

describe.each(["claude-code/error-loop", "codex/error-loop-command", "muse/error-loop", "serf/evener-error-loop"])(
  "%s",
  (scenario) => {
    test("trace counts the calls, errors and tokens", async () => {
      const { home, ref, truth } = sessionOf(scenario);
      const { runs } = await json(home, ["trace", ref, "--all-runs"]);
      const total = (pick) => sum(runs.map(pick));
      expect(total(({ tools }) => sum(Object.values(tools.calls)))).toBe(sum(Object.values(truth.tool_calls)));
      expect(total(({ tools }) => sum(Object.values(tools.errors)))).toBe(truth.tool_errors);
      expect(total(({ requests }) => requests.tokens?.output ?? 0)).toBe(truth.tokens.output);
      expect((await json(home, ["trace", ref, "--run-id", runs[0].run_id])).runs).toEqual([runs[0]]);
    });

    test("export keeps the calls and holds no sentence or path", async () => {
      const { home, ref, truth } = sessionOf(scenario);
      const { path } = await json(home, ["export", ref, "--out", "out.json"]);
      const { format_version, sessions } = JSON.parse(fs.readFileSync(path, "utf8"));
      const calls = sessions[0].events.filter(({ kind }) => kind === "tool_call");
      expect([format_version, calls.length]).toEqual([1, sum(Object.values(truth.tool_calls))]);
      expect(JSON.stringify(sessions.map(({ events }) => events))).not.toMatch(/ |\/home/);
      expect(fs.statSync(path).mode & 0o777).toBe(0o600);
    });
  },
);

test("export and bundle will not replace a log", async () => {
  const { home, ref, log } = sessionOf("muse/secret");
  const before = filesUnder(home);
  for (const command of ["export", "bundle"])
    expect((await run(home, [command, ref, "--out", log])).stderr).toContain("will not write");
  expect(filesUnder(home)).toEqual(before);
});

test("a bundle names the cause, lists its files with their hashes, and quotes no command or home folder", async () => {
  const { home, ref } = sessionOf("claude-code/error-loop");
  const { path } = await json(home, ["bundle", ref, "--symptom", "It <b>spins</b>."]);
  const { "manifest.json": manifest, ...files } = unzipSync(fs.readFileSync(path));
  const listed = JSON.parse(strFromU8(manifest)).files.map(({ name, sha256 }) => [name, sha256]);
  const hashOf = (bytes) => createHash("sha256").update(bytes).digest("hex");
  expect(listed).toEqual(Object.entries(files).map(([name, bytes]) => [name, hashOf(bytes)]));
  const report = strFromU8(files["report.md"]);
  expect(report).toContain("It \\<b\\>spins");
  expect(report).toContain("## Likely cause and confidence\n\nA call keeps failing the same way");
  const everything = Object.values(files)
    .map((bytes) => strFromU8(bytes))
    .join();
  for (const withheld of ["lint.cjs", home]) expect(everything).not.toContain(withheld);
});

test("a bundle about an install alone needs no session", async () => {
  const { home } = sessionOf("muse/settings-invalid");
  const names = (await json(home, ["bundle", "muse"])).files.map(({ name }) => name);
  expect(names).toEqual(["checks.json", "crashes.json", "report.md", "manifest.json"]);
});

test("a bundle's advice does not quote the call that was interrupted", async () => {
  const { home, ref } = sessionOf("codex/killed-mid-tool");
  const findings = strFromU8(unzipSync(fs.readFileSync((await json(home, ["bundle", ref])).path))["findings.json"]);
  expect(findings).toContain("Check whether the call took effect");
  expect(findings).not.toContain("sleep");
});
