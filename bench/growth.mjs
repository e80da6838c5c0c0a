// How time and memory grow when a session, a family or a store is ten times the usual size.
// usage: node bench/growth.mjs      `npm run bench` includes it
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { BENCH_DIR } from "./stores.mjs";

const [MAX_RATIO, MAX_MB] = [12, 400];
const OUTPUT = "a line of a command's output\n".repeat(20);
const idOf = (index) => `00000000-0000-4000-8000-${String(index).padStart(12, "0")}`;

/** A Claude Code log with a prompt and a claim every 20 calls. */
function writeLog(path, sessionId, calls, agentId) {
  const lines = [];
  const name = agentId ?? sessionId;
  const add = (type, message) => {
    const chain = {
      parentUuid: lines.length > 0 ? `${name}-${lines.length - 1}` : null,
      uuid: `${name}-${lines.length}`,
    };
    const timestamp = new Date(Date.UTC(2026, 0, 5) + lines.length * 1000).toISOString();
    const about = {
      sessionId,
      agentId,
      isSidechain: Boolean(agentId),
      cwd: "/work/shop",
      version: "2.1.300",
      timestamp,
    };
    lines.push(JSON.stringify({ ...chain, ...about, type, message: { role: type, ...message } }));
  };
  const usage = { input_tokens: 5, cache_read_input_tokens: 1000, output_tokens: 20 };
  const respond = (block, stop_reason) =>
    add("assistant", {
      id: `msg_${name}_${lines.length}`,
      model: "claude-sonnet-4-5",
      content: [block],
      stop_reason,
      usage,
    });
  for (let call = 0; call < calls; call++) {
    const id = `toolu_${name}_${call}`;
    if (call % 20 === 0) add("user", { content: `Do step ${call}.` });
    respond({ type: "tool_use", id, name: "Bash", input: { command: `npm test -- part${call}` } }, "tool_use");
    add("user", { content: [{ type: "tool_result", tool_use_id: id, content: OUTPUT }] });
    if (call % 20 === 19) respond({ type: "text", text: "All tests pass." }, "end_turn");
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${lines.join("\n")}\n`);
}

/** Each writes its usual size, times a factor, into a project's folder. */
const SHAPES = {
  "one session of 3,000 calls": (project, factor) =>
    writeLog(join(project, `${idOf(0)}.jsonl`), idOf(0), 3000 * factor),
  "one family of 200 subagents"(project, factor) {
    writeLog(join(project, `${idOf(0)}.jsonl`), idOf(0), 20);
    for (let child = 0; child < 200 * factor; child++)
      writeLog(join(project, idOf(0), "subagents", `agent-a${child}.jsonl`), idOf(0), 20, `a${child}`);
  },
  "200 small sessions"(project, factor) {
    for (let index = 0; index < 200 * factor; index++) writeLog(join(project, `${idOf(index)}.jsonl`), idOf(index), 20);
  },
};
const COMMANDS = [
  "diagnose --all --no-cache",
  "claims ID",
  "transcript ID",
  "report --all --no-cache --out out",
  ...["session", "atif", "otlp"].map((format) => `export ID --format ${format} --out out`),
];

function homeOf(shape, factor) {
  const home = join(BENCH_DIR, `growth-${shape.replace(/\W+/g, "-")}-${factor}`);
  if (existsSync(`${home}.done`)) return home;
  rmSync(home, { recursive: true, force: true });
  SHAPES[shape](join(home, ".claude/projects/-work-shop"), factor);
  writeFileSync(`${home}.done`, "");
  return home;
}

function measure(command, home) {
  const program = ["--import", resolve("bench/report-memory.mjs"), resolve("dist/agent-doctor.js")];
  const args = [...program, ...command.replace("ID", idOf(0)).split(" ")];
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { env: { HOME: home }, cwd: home, maxBuffer: 2 ** 30 });
  const ms = performance.now() - started;
  assert.equal(status, 0, String(stderr));
  for (const name of [".cache", "out"]) rmSync(join(home, name), { recursive: true, force: true });
  return { ms, mb: (Math.max(...[...String(stderr).matchAll(/peak-rss-kb (\d+)/g)].map(([, kb]) => kb)) * 1024) / 1e6 };
}

console.log(`\n| ten times | command | time (at most ${MAX_RATIO}×) | peak (under ${MAX_MB} MB) | |`);
console.log("| --- | --- | --- | --- | --- |");
for (const shape of Object.keys(SHAPES)) {
  for (const command of COMMANDS) {
    const [usual, large] = [1, 10].map((factor) => measure(command, homeOf(shape, factor)));
    const ratio = large.ms / usual.ms;
    const cells = [
      shape,
      command.replace(/ (?:ID|--no-cache|--out out)/g, ""),
      `${ratio.toFixed(1)}×`,
      `${large.mb.toFixed(0)} MB`,
    ];
    console.log(`| ${cells.join(" | ")} | ${ratio <= MAX_RATIO && large.mb < MAX_MB ? "met" : "missed"} |`);
  }
}
