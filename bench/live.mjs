// How long the hook and `status` take, against Node's own start.
// usage: node bench/live.mjs      `npm run bench` includes it
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { basename, join, resolve } from "node:path";
import { BENCH_DIR, store } from "./stores.mjs";

const ROUNDS = 41;
/** A call adds about this much to a real log. */
const OUTPUT = "a line of a command's output\n".repeat(350);
const RUNNING = 5;
const CACHE = join(BENCH_DIR, "live-cache");
const DOCTOR = resolve("dist/agent-doctor.js");

function run(args, home, input = "") {
  const options = { env: { HOME: home, XDG_CACHE_HOME: CACHE }, cwd: BENCH_DIR, input, encoding: "utf8" };
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  assert.equal(status, 0, stderr);
  return { ms: performance.now() - started, stdout };
}

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

/** The work and `node -e 0` take turns. The best time would hide the rounds in which a bookmark is saved. */
function report(work, target, home, once) {
  const rounds = Array.from({ length: ROUNDS }, (_, round) => [once(round).ms, run(["-e", "0"], home).ms]);
  const [ours, bare] = [0, 1].map((column) => median(rounds.map((times) => times[column])));
  const cells = [
    `${work} / \`node -e 0\``,
    `${(ours / bare).toFixed(2)}×`,
    `${target}×`,
    ours / bare <= target ? "met" : "missed",
  ];
  console.log(`| ${cells.join(" | ")} | ${ours.toFixed(0)} / ${bare.toFixed(0)} ms |`);
}

function logsIn(home) {
  const projects = join(home, ".claude/projects");
  const names = fs.readdirSync(projects, { recursive: true }).filter((name) => /[\da-f-]{36}\.jsonl$/.test(name));
  return names.sort().map((name) => join(projects, name));
}

function appendCall(log, id, command, content, is_error) {
  const records = [
    ["assistant", { id: `msg_${id}`, content: [{ type: "tool_use", id, name: "Bash", input: { command } }] }],
    ["user", { content: [{ type: "tool_result", tool_use_id: id, content, is_error }] }],
  ];
  for (const [type, message] of records)
    fs.appendFileSync(log, `${JSON.stringify({ type, message, uuid: `${type}-${id}`, timestamp: new Date() })}\n`);
}

/** The stores are shared with other rows, so what is appended to a log is taken off again. */
function whileGrowing(logs, work) {
  const before = logs.map((log) => fs.statSync(log));
  try {
    work();
  } finally {
    logs.forEach((log, index) => {
      fs.truncateSync(log, before[index].size);
      fs.utimesSync(log, before[index].atime, before[index].mtime);
    });
  }
}

function benchHook({ home }) {
  const [log] = logsIn(home);
  function afterCall(id, command, error) {
    const event = error ? { hook_event_name: "PostToolUseFailure", error } : { hook_event_name: "PostToolUse" };
    const input = { ...event, transcript_path: log, tool_use_id: id, tool_name: "Bash", tool_input: { command } };
    const answer = run([DOCTOR, "hook", "run", "claude-code"], home, JSON.stringify(input));
    appendCall(log, id, command, error ?? OUTPUT, Boolean(error));
    return answer;
  }
  whileGrowing([log], () => {
    report("a warm hook after a call, on a 200 MB log", 3, home, (round) => afterCall(`ok${round}`, `ls part${round}`));
    const stop = JSON.stringify({ hook_event_name: "Stop", transcript_path: log, last_assistant_message: "Done." });
    report("the same at a stop", 3, home, (round) => {
      appendCall(log, `last${round}`, `ls last${round}`, OUTPUT, false);
      return run([DOCTOR, "hook", "run", "claude-code"], home, stop);
    });
    const spoke = [1, 2, 3].map((round) => afterCall(`bad${round}`, "make all", "Exit code 2\nno rule").stdout !== "");
    assert.deepEqual(spoke, [false, false, true]);
  });
}

function benchStatus({ home }) {
  const logs = logsIn(home);
  const yesterday = new Date(Date.now() - 86_400_000);
  for (const log of logs) if (fs.statSync(log).mtime > yesterday) fs.utimesSync(log, yesterday, yesterday);
  const running = logs.slice(0, RUNNING);
  const records = join(home, ".claude/sessions");
  fs.mkdirSync(records, { recursive: true });
  for (const [index, log] of running.entries()) {
    const record = { pid: process.pid, sessionId: basename(log, ".jsonl"), status: "busy" };
    fs.writeFileSync(join(records, `${index}.json`), JSON.stringify(record));
  }
  whileGrowing(running, () => {
    report(`\`status\` among 1,000 sessions, of which ${RUNNING} run and grow`, 5, home, (round) => {
      for (const log of running) appendCall(log, `ok${round}`, `ls part${round}`, OUTPUT, false);
      return run([DOCTOR, "status"], home);
    });
    assert.equal(JSON.parse(run([DOCTOR, "status", "--json"], home).stdout).sessions.length, RUNNING);
  });
  fs.rmSync(records, { recursive: true });
}

fs.rmSync(CACHE, { recursive: true, force: true });
const stores = [store("claude", 1, 200), store("claude", 1000, 500)];
console.log("\n| work | measured | at most | | detail |\n| --- | --- | --- | --- | --- |");
benchHook(stores[0]);
benchStatus(stores[1]);
