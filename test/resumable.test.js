import fs from "node:fs";
import { expect, test } from "vitest";
import { filesUnder, fingerprint, json, put, run, tempDir } from "./support/cli.js";
import { recordsOf, sessionOf } from "./support/installs.js";
import { addSession, ask, say, UUID } from "./support/sessions.js";

/** The fixtures' workspace does not exist on the machine that runs the tests. */
const kindsOf = ({ problems }) => problems.map(({ kind }) => kind).filter((kind) => kind !== "workspace_missing");

async function rescued({ home, ref, log }, ...more) {
  const before = fs.readFileSync(log);
  const result = await json(home, ["resumable", ref, "--rescue", ...more]);
  expect(fs.readFileSync(log).equals(before)).toBe(true);
  expect(result.rescue.resume_command).toContain(result.rescue.id);
  const copy = await json(home, ["resumable", result.rescue.id]);
  expect(kindsOf(copy)).toEqual([]);
  return { ...result, copy, records: recordsOf(result.rescue.path) };
}

test.each([
  ["claude-code/ok-parallel", true, []],
  ["claude-code/ok-compact-manual", true, []],
  ["claude-code/killed-mid-tool", true, ["unanswered_call"]],
  ["claude-code/resume-rejected", false, ["history_rejected"]],
  ["claude-code/corrupt-log", true, ["broken_chain", "unanswered_call", "corrupt_line"]],
  ["codex/ok-editor-revert-compact", true, []],
  ["codex/killed-mid-tool", true, ["unanswered_call"]],
  ["codex/resume-blocked-fork-base-gone", false, ["missing_base"]],
])("%s: resumable is %s, with %j, and its copy is sound", async (scenario, resumable, kinds) => {
  const result = await rescued(sessionOf(scenario));
  expect([result.resumable, kindsOf(result)]).toEqual([resumable, kinds]);
});

test.each([
  ["muse/ok-resumed", true, []],
  ["muse/killed-mid-tool", true, ["unanswered_call"]],
  ["serf/evener-ok-basic", true, []],
  ["serf/evener-legacy-state", false, ["legacy_state"]],
])("%s: resumable is %s, with %j, and there is no rescue", async (scenario, resumable, kinds) => {
  const { home, ref } = sessionOf(scenario);
  const before = fingerprint(home);
  const result = await json(home, ["resumable", ref]);
  expect([result.resumable, kindsOf(result), result.rescue_command]).toEqual([resumable, kinds, null]);
  expect((await run(home, ["resumable", ref, "--rescue"])).stderr).toContain("--rescue cannot write");
  expect(fingerprint(home)).toBe(before);
});

test("a rescue mends blocks, a cycle and a torn line, and leaves one unbroken chain", async () => {
  const session = sessionOf("claude-code/ok-parallel");
  const records = recordsOf(session.log);
  const tail = records.findLast((record) => record.type === "assistant");
  const message = (type, uuid, parentUuid, ...content) => ({
    ...tail,
    type,
    uuid,
    parentUuid,
    message: { role: type, content },
  });
  put(session.log, [
    ...records,
    message("user", "a", tail.uuid, { type: "image", source: { data: "A".repeat(6e6) } }),
    message("assistant", "b", "a", { type: "text", text: "" }),
    message("assistant", "c", "b", { type: "thinking", thinking: "hm" }, { type: "text", text: "Seen." }),
    message("user", "d", "e", { type: "tool_result", tool_use_id: "none" }, { type: "text", text: "Go on." }),
    message("assistant", "e", "d", { type: "text", text: "Done." }),
  ]);
  fs.appendFileSync(session.log, '{"type":"user","mess');
  const result = await rescued(session);
  const defects = ["broken_chain", "orphan_result", "empty_block", "oversized_block", "unsigned_thinking", "torn_line"];
  expect(kindsOf(result)).toEqual(defects);
  expect(result.rescue.changes.map(({ kind }) => kind)).toEqual(expect.arrayContaining(defects));
  const links = result.records.slice(-4).map(({ uuid, parentUuid }) => [parentUuid, uuid]);
  expect(links).toEqual([
    [tail.uuid, "a"],
    ["a", "c"],
    ["c", "d"],
    ["d", "e"],
  ]);
});

test("the copy of a Codex fork holds the history that the fork refers to", async () => {
  const session = sessionOf("codex/ok-fork");
  const [base, fork] = filesUnder(session.home).filter((file) => file.includes("rollout-"));
  const { records } = await rescued({ ...session, ref: fork });
  const items = (all) => all.filter(({ type }) => type === "response_item").map(({ payload }) => payload);
  const end = recordsOf(fork)[0].payload.history_base.end_ordinal_exclusive;
  expect(items(records)).toEqual(items([...recordsOf(base).slice(0, end), ...recordsOf(fork)]));
  expect(records.map(({ ordinal }) => ordinal)).toEqual([...records.keys()]);
});

test.each(["claude-code/ok-resume", "codex/ok-polling"])(
  "the copy of %s can follow a moved project",
  async (scenario) => {
    const session = sessionOf(scenario);
    const tokens = async () => (await json(session.home, ["diagnose", "--all"])).totals.tokens;
    const before = await tokens();
    const { copy } = await rescued(session, "--workspace", ".");
    expect(await tokens()).toEqual(before);
    expect(copy).toMatchObject({ workspace: session.home, problems: [] });
  },
);

/** A session whose last answer holds `blocks`, and whose next three turns each end on `error`. */
function refusedWith(error, ...blocks) {
  const session = sessionOf("claude-code/ok-parallel");
  const records = recordsOf(session.log);
  const tail = records.findLast((record) => record.type === "assistant");
  let parentUuid = tail.uuid;
  const add = (type, content, more) => {
    const uuid = `u${records.length}`;
    records.push({
      ...tail,
      version: "2.1.74",
      type,
      uuid,
      parentUuid,
      message: { id: uuid, role: type, content },
      ...more,
    });
    parentUuid = uuid;
  };
  if (blocks.length > 0) add("assistant", blocks);
  for (const turn of [1, 2, 3]) {
    add("user", "Go on.", { promptId: `p${turn}` });
    add("assistant", [{ type: "text", text: error.replace("#", turn) }], { isApiErrorMessage: true });
  }
  put(session.log, records);
  return session;
}

const blockedFindings = async ({ home, ref }) =>
  (await json(home, ["diagnose", ref])).findings.filter(({ category }) => category === "resume_blocked");

test.each([
  ["lone_surrogate", "400 no low surrogate in string", { type: "text", text: "\ud83d and 😀" }],
  [
    "trailing_thinking",
    "400 The final block in an assistant message cannot be `thinking`",
    { type: "thinking", signature: "s" },
  ],
  ["media", "400 messages.#.content.0.pdf.source: bad", { type: "document", source: { data: "AA" } }],
])("a rescue mends %s, and the session is no longer a high finding", async (kind, error, block) => {
  const session = refusedWith(error, block);
  expect(await blockedFindings(session)).toMatchObject([{ severity: "high" }]);
  const { rescue, update_to, records } = await rescued(session);
  expect([rescue.cause_known, update_to]).toEqual([true, "2.1.358"]);
  expect(rescue.changes.map((change) => change.kind)).toContain(kind);
  expect(JSON.stringify(records)).not.toContain(JSON.stringify(block));
  expect((await blockedFindings(session)).filter(({ severity }) => severity !== "low")).toEqual([]);
  expect((await rescued(session)).rescue.id).not.toBe(rescue.id);
});

test("a refusal in unknown words blocks, is quoted, and leaves the copy in doubt", async () => {
  const session = refusedWith("Widget # is out of tune.");
  const { home, ref } = session;
  expect((await blockedFindings(session))[0].description).toContain("Widget 3 is out of tune.");
  expect((await run(home, ["apilog", ref, "--errors"])).stdout).toContain("Widget 3 is out of tune.");
  const result = await rescued(session);
  expect(result).toMatchObject({
    resumable: false,
    last_error: "Widget 3 is out of tune.",
    rescue: { cause_known: false },
  });
});

test("names a provider that is no longer defined", async () => {
  const { home, ref } = sessionOf("codex/ok-polling");
  put(`${home}/.codex/config.toml`, "");
  expect(kindsOf(await json(home, ["resumable", ref]))).toEqual(["provider_missing"]);
});

test("a process record from another PID namespace leaves the owner unknown", async () => {
  const { home, ref, id } = sessionOf("claude-code/ok-parallel");
  put(`${home}/.claude/sessions/1.json`, [{ pid: process.pid, sessionId: id, pidDomain: "linux:0:pid:[1]" }]);
  expect((await json(home, ["resumable", ref])).lock).toBe("unknown");
});

test("a resume command for a folder that is gone points to `resumable`", async () => {
  const home = tempDir();
  const said = async (workspace) => {
    addSession(home, UUID, [ask(), say()], workspace);
    return (await run(home, ["lock", UUID])).stdout;
  };
  expect(await said(`${home}/gone`)).toContain("Its folder is gone");
  expect(await said(home)).not.toContain("Its folder is gone");
});

test("a copy is not to be resumed in a workspace that is gone", async () => {
  const { rescue } = await rescued(sessionOf("claude-code/resume-rejected"));
  expect(rescue.resume_command).toBe(`claude --resume ${rescue.id}`);
});
