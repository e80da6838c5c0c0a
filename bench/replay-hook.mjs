// Replays finished logs through the hook, call by call, and holds what it says against the finished diagnosis.
// usage: node bench/replay-hook.mjs DIR      after a build; DIR holds logs of Claude Code and Codex, at any depth
import fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const CALLS_FOR_EACH_MESSAGE = 200;
/** How many entries a finding may lie from where the hook spoke. */
const SLACK = 3;

/** The hook's own code, in this process: a process for each of many thousand calls would take an hour. */
async function loadSource() {
  const modules = [
    "agents/registry",
    "commands/hook/input",
    "commands/hook/watch",
    "diagnosis/diagnose",
    "diagnosis/reading/sessions",
  ];
  const more = ["diagnosis/categories", "core/finding", "diagnosis/occurrence", "sessions/read", "sessions/select"];
  const contents = [...modules, ...more].map((name) => `export * from "./src/${name}.ts";`).join("\n");
  // The code finds the files of the package from its own place.
  const outfile = resolve("dist/replay-hook.mjs");
  await build({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    packages: "external",
    format: "esm",
    platform: "node",
    outfile,
  });
  return import(pathToFileURL(outfile)).finally(() => fs.rmSync(outfile));
}

const doctor = await loadSource();
const home = fs.mkdtempSync(join(tmpdir(), "agent-doctor-replay-"));
process.on("exit", () => fs.rmSync(home, { recursive: true }));
const env = { home, cwd: home, vars: {}, platform: process.platform, now: Date.now() };

/** Each moment at which the hook would run: its input, and how much of the log is written by then. */
function momentsOf(session, bytes) {
  const lags = session.runtime === "claude-code";
  const endOfLine = (offset) => bytes.indexOf("\n", offset) + 1 || bytes.length;
  const moments = [];
  let answer;
  doctor.readSession(session, (event) => {
    const { kind, at, call } = event;
    const lagsMore = lags && moments.length % 2 === 0;
    if (kind === "assistant_text") answer = event;
    else if (kind === "tool_call") answer = undefined;
    else if (kind === "run_end" && event.outcome === "completed" && answer) {
      const written = lagsMore ? answer.at.offset : endOfLine(answer.at.offset);
      moments.push({ written, input: { hook_event_name: "Stop", last_assistant_message: answer.text } });
    } else if (kind === "tool_result" && call?.id && call.action.type !== "cell") {
      const { toolUseResult } = JSON.parse(bytes.subarray(at.offset, endOfLine(at.offset)));
      const outcome =
        lags && event.isError
          ? { hook_event_name: "PostToolUseFailure", error: event.text }
          : { hook_event_name: "PostToolUse", tool_response: lags ? toolUseResult : event.text };
      const written = call.nested ? endOfLine(at.offset) : lagsMore ? call.at.offset : at.offset;
      moments.push({
        written,
        input: { ...outcome, tool_use_id: call.id, tool_name: call.name, tool_input: call.input },
      });
    }
  });
  return moments;
}

async function replay(session, moments, bytes) {
  const agent = doctor.agentNamed(session.runtime);
  const log = join(fs.mkdtempSync(join(home, "log-")), basename(session.path));
  const said = [];
  let size = 0;
  for (const { written, input } of moments) {
    fs.appendFileSync(log, bytes.subarray(size, written));
    size = Math.max(size, written);
    const parsed = doctor.parseInput(JSON.stringify({ ...input, transcript_path: log }), agent.hook);
    const findings = await doctor.newFindings(agent, parsed, env, { deadline: Infinity, lagMs: 0 });
    if (findings.length > 0) said.push(findings);
  }
  fs.rmSync(log, { force: true });
  return said;
}

/** The finished diagnosis has the same trouble in that place, or the cause of it. */
function isUpheld({ category, evidence }, occurrences) {
  const [{ firstTurn, lastTurn }] = evidence.places;
  return occurrences.some((one) => {
    const { firstEntry, lastEntry } = doctor.spanOfOccurrence(one);
    const isNear = firstEntry <= lastTurn + SLACK && lastEntry >= firstTurn - SLACK;
    return isNear && [one.check.category, ...one.check.explains].includes(category);
  });
}

/** The categories that the finished diagnosis finds, and that the hook would speak of. */
function worthSaying(occurrences) {
  const isWorth = ({ check, severity }) => {
    const { hook } = doctor.categoryNamed(check.category);
    return hook && doctor.severityRank(severity) >= doctor.severityRank(hook.from);
  };
  return new Set(occurrences.filter(isWorth).map(({ check }) => check.category));
}

const totals = { sessions: 0, calls: 0, stops: 0, messages: 0, "not upheld": 0, "never said": 0 };
const byCategory = {};
for (const name of fs.readdirSync(process.argv[2], { recursive: true }).filter((one) => one.endsWith(".jsonl"))) {
  const session = doctor.sessionAtPath(resolve(process.argv[2], name), env);
  const bytes = fs.readFileSync(session.path);
  const moments = momentsOf(session, bytes);
  const said = await replay(session, moments, bytes);
  const reading = await doctor.readSessions([session], { cache: false }, env);
  const { occurrences } = await doctor.judge(reading.members, reading, env);
  totals.sessions++;
  totals.messages += said.length;
  for (const { input } of moments) totals[input.tool_name ? "calls" : "stops"]++;
  for (const category of worthSaying(occurrences)) {
    if (said.flat().some((finding) => finding.category === category)) continue;
    totals["never said"]++;
    console.log(`${name}: never said ${category}`);
  }
  for (const finding of said.flat()) {
    const kind = `${finding.category} (${finding.severity})`;
    byCategory[kind] = (byCategory[kind] ?? 0) + 1;
    if (isUpheld(finding, occurrences)) continue;
    totals["not upheld"]++;
    console.log(`${name}, entry ${finding.evidence.places[0].lastTurn}: ${finding.description}`);
  }
}
console.table({ ...totals, ...byCategory });
console.log(`The hook spoke once in ${Math.floor(totals.calls / totals.messages)} calls.`);
if (totals.messages * CALLS_FOR_EACH_MESSAGE > totals.calls) process.exitCode = 1;
