// How long the hook and `status` take, against Node's own start.
import assert from "node:assert/strict";
import fs from "node:fs";
import { basename, join } from "node:path";
import { appendCall, logsIn, TEN_KB, whileGrowing } from "./growing.mjs";
import { doctor, node, ratio, run } from "./measure.mjs";

const ROUNDS = 41;
const RUNNING = 5;
const HOOK = doctor("hook", "run", "claude-code");

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

/** The work and `node -e 0` take turns. The best time would hide the rounds in which a bookmark is saved. */
function againstNode(work, target, home, once) {
  const rounds = Array.from({ length: ROUNDS }, (_, round) => [once(round).ms, run(node("-e", "0"), home).ms]);
  const [ours, bare] = [0, 1].map((column) => median(rounds.map((times) => times[column])));
  ratio(`${work} / \`node -e 0\``, ours, bare, target);
}

export function benchHook({ home }) {
  const [log] = logsIn(home);
  function afterCall(id, command, error) {
    const event = error ? { hook_event_name: "PostToolUseFailure", error } : { hook_event_name: "PostToolUse" };
    const input = { ...event, transcript_path: log, tool_use_id: id, tool_name: "Bash", tool_input: { command } };
    const answer = run(HOOK, home, JSON.stringify(input));
    appendCall(log, id, command, error ?? TEN_KB, Boolean(error));
    return answer;
  }
  whileGrowing([log], () => {
    againstNode("a warm hook after a call, on a 200 MB log", 3, home, (round) =>
      afterCall(`ok${round}`, `ls part${round}`),
    );
    const stop = JSON.stringify({ hook_event_name: "Stop", transcript_path: log, last_assistant_message: "Done." });
    againstNode("a warm hook at a stop, on a 200 MB log", 3, home, (round) => {
      appendCall(log, `last${round}`, `ls last${round}`, TEN_KB, false);
      return run(HOOK, home, stop);
    });
    const spoke = [1, 2, 3].map((round) => afterCall(`bad${round}`, "make all", "Exit code 2\nno rule").stdout !== "");
    assert.deepEqual(spoke, [false, false, true]);
  });
}

export function benchStatus({ home }) {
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
    againstNode(`\`status\` among 1,000 sessions, of which ${RUNNING} run and grow`, 5, home, (round) => {
      for (const log of running) appendCall(log, `ok${round}`, `ls part${round}`, TEN_KB, false);
      return run(doctor("status"), home);
    });
    assert.equal(JSON.parse(run(doctor("status", "--json"), home).stdout).sessions.length, RUNNING);
  });
  fs.rmSync(records, { recursive: true });
}
