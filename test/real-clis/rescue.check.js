import { execFile } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { envFor, filesUnder, json, put, tempDir } from "../support/cli.js";
import { recordsOf } from "../support/installs.js";
import { configureClaudeCode, configureCodex } from "./configure.js";
import { startStrictProvider } from "./strict-provider.js";

const { CLAUDE_CLI, CODEX_CLI } = process.env;
const FIRST_PROMPT = "Remember the word marmalade.";

/** An agent in an empty home, pointed at the strict provider, with one good turn behind it. */
async function begin(program, configure, firstArgs) {
  const home = tempDir();
  const provider = await startStrictProvider();
  const env = envFor(home, { PATH: process.env.PATH, ...configure(home, provider.url) });
  const cwd = `${home}/project`;
  fs.mkdirSync(cwd);
  const start = (...args) =>
    new Promise((resolve) => {
      provider.requests.length = 0;
      const done = (_, stdout) => resolve({ accepted: stdout.includes("ACCEPTED"), requests: [...provider.requests] });
      execFile(program, args, { cwd, env, timeout: 50_000 }, done).stdin.end();
    });
  expect((await start(...firstArgs, FIRST_PROMPT)).accepted).toBe(true);
  const logs = () => filesUnder(home).filter((file) => /\/(?:projects|sessions)\/.*-[0-9a-f]{12}\.jsonl$/.test(file));
  return { home, start, logs };
}

const faultsOf = ({ requests }) => requests.flatMap(({ fault }) => fault ?? []);

function expectResumed(attempt, ...remembered) {
  expect([attempt.accepted, faultsOf(attempt)]).toEqual([true, []]);
  const { raw } = attempt.requests.findLast((request) => request.raw.includes("Go on."));
  for (const words of remembered) expect(raw).toContain(words);
}

async function expectRescue(home, log, resume, remembered) {
  const { resumable, rescue } = await json(home, ["resumable", log, "--rescue"]);
  expect(resumable).toBe(false);
  expectResumed(await resume(rescue.id), remembered);
}

const idOf = (log) => log.slice(-42, -6);

describe("Claude Code", () => {
  test("resumes the copy of a malformed history", async () => {
    const { home, start, logs } = await begin(CLAUDE_CLI, configureClaudeCode, ["-p"]);
    const [log] = logs();
    const records = recordsOf(log).filter((record) => record.uuid);
    const answer = records.findLast((record) => record.type === "assistant");
    let parentUuid = crypto.randomUUID(); // It names no record, which breaks the chain.
    let time = Date.now();
    const say = (type, ...content) => {
      const message = type === "user" ? { role: type } : { ...answer.message, id: `msg_${parentUuid}` };
      const record = {
        ...answer,
        type,
        timestamp: new Date(++time),
        parentUuid,
        uuid: crypto.randomUUID(),
        message: { ...message, content },
      };
      parentUuid = record.uuid;
      return record;
    };
    put(log, [
      ...records,
      say("user", { type: "text", text: "List the files." }, { type: "text", text: "" }),
      say("assistant", { type: "thinking", thinking: "Hm.", signature: "" }, { type: "text", text: "I will." }),
      say(
        "user",
        { type: "text", text: "Do it." },
        { type: "image", source: { type: "base64", media_type: "image/png", data: "A".repeat(5.5e6) } },
      ),
      say("assistant", { type: "tool_use", id: "toolu_1", name: "Bash", input: { command: "ls" } }),
      say("user", { type: "tool_result", tool_use_id: "toolu_0", content: "stray" }),
      say("assistant", { type: "text", text: "Listed." }),
    ]);
    const resume = (id) => start("-p", "Go on.", "--resume", id);
    const { rescue } = await json(home, ["resumable", log, "--rescue"]);
    // 2.1 mends this damage by itself before it sends a request, so only an earlier version is rejected.
    if (/^(?:1|2\.0)\./.test(answer.version)) expect(faultsOf(await resume(idOf(log)))).not.toEqual([]);
    expectResumed(await resume(rescue.id), FIRST_PROMPT, "Listed.");
  });
});

describe("Codex", () => {
  const EXEC = ["exec", "--skip-git-repo-check"];

  test("resumes the copy of a history that the provider rejects", async () => {
    const { home, start, logs } = await begin(CODEX_CLI, configureCodex, EXEC);
    const [log] = logs();
    const { timestamp, ordinal } = recordsOf(log).at(-1);
    const items = [
      { type: "reasoning", summary: [], encrypted_content: "damaged" },
      { type: "function_call", name: "exec_command", arguments: "{}", call_id: "call_1" },
      { type: "function_call_output", call_id: "call_0", output: "stray" },
    ];
    const added = items.map((payload, index) => ({
      timestamp,
      ordinal: ordinal + 1 + index,
      type: "response_item",
      payload,
    }));
    fs.appendFileSync(log, added.map((record) => `${JSON.stringify(record)}\n`).join(""));
    const resume = (id) => start(...EXEC, "resume", id, "Go on.");
    for (const _ of [1, 2]) expect((await resume(idOf(log))).accepted).toBe(false);
    await expectRescue(home, log, resume, FIRST_PROMPT);
  });

  test("resumes the copy of a fork whose base is gone", async () => {
    const { home, start, logs } = await begin(CODEX_CLI, configureCodex, EXEC);
    const [base] = logs();
    await start(...EXEC, "fork", idOf(base), "Now remember quince.");
    fs.rmSync(base);
    const [fork] = logs();
    const resume = (id) => start(...EXEC, "resume", id, "Go on.");
    expect((await resume(idOf(fork))).accepted).toBe(false);
    await expectRescue(home, fork, resume, "Now remember quince.");
  });
});
