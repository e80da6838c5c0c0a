import fs from "node:fs";
import path from "node:path";
import protobuf from "@opentelemetry/otlp-transformer/build/src/generated/root.js";
import * as conventions from "@opentelemetry/semantic-conventions/incubating";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { homeWith, json, ROOT, run, tempDir } from "./support/cli.js";
import { Log, troubledSession } from "./support/generated.js";

const SCENARIOS = [
  ...["ok-parallel", "ok-subagent-nested", "provider-retry-storm", "v1.0-ok-subagent"].map(
    (name) => `claude-code/${name}`,
  ),
  ...["error-loop-code-mode", "ok-subagent", "ok-v029-plain", "killed-mid-tool"].map((name) => `codex/${name}`),
  "muse/ok-subagents",
  "serf/evener-provider-errors",
  "serf/evener-ok-tree",
];
const SECRET = `ghp_${"x7Kq2LmP9".repeat(4)}`;

const validateAtif = new Ajv().compile(JSON.parse(fs.readFileSync(path.join(ROOT, "test/support/atif.schema.json"))));
const { ExportTraceServiceRequest } = protobuf.opentelemetry.proto.collector.trace.v1;
const sum = (values) => values.reduce((total, value) => total + Number(value ?? 0), 0);
const promptOf = (tokens) => (tokens ? tokens.input + tokens.cache_read + tokens.cache_write : 0);

async function exported(home, ref, format, ...more) {
  const { path: file } = await json(home, ["export", ref, "--format", format, "--out", `${format}.json`, ...more]);
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

/** Checks a trajectory and those in it, and returns them all. */
function checkAtif(trajectory) {
  expect(validateAtif(trajectory), JSON.stringify(validateAtif.errors)).toBe(true);
  const { steps, subagent_trajectories: children = [] } = trajectory;
  expect(steps.map((step) => step.step_id)).toEqual(steps.map((_, index) => index + 1));
  for (const { tool_calls, observation } of steps) {
    for (const { source_call_id, subagent_trajectory_ref: refs = [] } of observation?.results ?? []) {
      expect(tool_calls.map((call) => call.tool_call_id)).toContain(source_call_id);
      for (const ref of refs) expect(children.map((child) => child.trajectory_id)).toContain(ref.trajectory_id);
    }
  }
  const all = [trajectory, ...children.flatMap(checkAtif)];
  expect(new Set(all.map((one) => one.trajectory_id)).size).toBe(all.length);
  return all;
}

/** Sends a document through OpenTelemetry's own protobuf types, which drop what they do not know. */
function checkOtlp(document) {
  const hexToBase64 = (key, value) =>
    /^(trace|span|parentSpan)Id$/.test(key) ? Buffer.from(value, "hex").toString("base64") : value;
  const sent = JSON.parse(JSON.stringify(document), hexToBase64);
  const wire = ExportTraceServiceRequest.encode(ExportTraceServiceRequest.fromObject(sent)).finish();
  const options = { longs: String, bytes: String };
  expect(ExportTraceServiceRequest.toObject(ExportTraceServiceRequest.decode(wire), options)).toEqual(sent);

  const { spans } = document.resourceSpans[0].scopeSpans[0];
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  expect(byId.size).toBe(spans.length);
  return spans.map((span) => {
    const values = Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
    const parent = byId.get(span.parentSpanId);
    expect(`${span.traceId} ${span.spanId}`).toMatch(/^[0-9a-f]{32} [0-9a-f]{16}$/);
    expect(BigInt(span.endTimeUnixNano)).toBeGreaterThanOrEqual(BigInt(span.startTimeUnixNano));
    expect(parent?.traceId).toBe(span.parentSpanId && span.traceId);
    expect(span.name.split(" ")[0]).toBe(values["gen_ai.operation.name"]);
    expect(span.status?.code === 2).toBe("error.type" in values);
    expect(Object.keys(values).filter((key) => !key.startsWith("agent_doctor.") && !KNOWN_NAMES.has(key))).toEqual([]);
    return { ...span, values, parent };
  });
}

/** Not every release of the package has the newer name for cache writes. */
const KNOWN_NAMES = new Set([...Object.values(conventions), "gen_ai.usage.cache_write.input_tokens"]);

test.each(SCENARIOS)("%s is valid in both formats, with the figures of diagnose", async (scenario) => {
  const home = homeWith(scenario);
  const all = (await json(home, ["diagnose", "--all"])).sessions;
  const [root] = all.filter(({ parent }) => !parent).sort((a, b) => b.children.length - a.children.length);
  const trajectories = checkAtif(await exported(home, root.ref, "atif"));
  const spans = checkOtlp(await exported(home, root.ref, "otlp"));
  expect(trajectories.length).toBeGreaterThan(root.children.length);
  for (const { session_id, steps, final_metrics } of trajectories) {
    const { tokens, responses, tool_calls } = all.find(({ id }) => id === session_id);
    const own = spans.filter(({ values }) => values["gen_ai.conversation.id"] === session_id);
    expect(final_metrics.total_prompt_tokens ?? 0).toBe(promptOf(tokens));
    expect(steps.filter(({ metrics }) => metrics)).toHaveLength(responses);
    expect(steps.flatMap((step) => step.tool_calls ?? [])).toHaveLength(sum(Object.values(tool_calls)));
    expect(sum(own.map(({ values }) => values["gen_ai.usage.input_tokens"]))).toBe(promptOf(tokens));
  }
});

test("a delegate lies under the call that started it, findings come along, and ids are stable", async () => {
  const home = tempDir();
  const { id } = troubledSession(home);
  const atif = await exported(home, id, "atif");
  const starters = atif.steps.filter((step) => step.observation?.results[0].subagent_trajectory_ref);
  expect(starters.map((step) => step.tool_calls[0].function_name)).toEqual(["Agent", "Agent"]);
  expect(atif.extra.findings.map(({ category }) => category)).toEqual([
    "unsupported_claim",
    "error_loop",
    "unverified_work",
  ]);

  const otlp = await exported(home, id, "otlp");
  const turns = checkOtlp(otlp).filter(({ name }) => name === "invoke_agent claude-code");
  expect(turns.map(({ parent }) => parent?.name)).toEqual([
    undefined,
    undefined,
    "execute_tool Agent",
    "execute_tool Agent",
  ]);
  expect(turns.map(({ events }) => events?.length)).toEqual([1, 2, undefined, undefined]);
  expect(await exported(home, id, "otlp")).toEqual(otlp);
});

describe.each([
  ["atif", checkAtif],
  ["otlp", checkOtlp],
])("%s", (format, check) => {
  test("holds text only when asked, and a secret never", async () => {
    const home = tempDir();
    const log = new Log(1).prompt(`private-prompt ${SECRET}`).loop("private-command");
    log.call("Bash", { command: "env", password: "hunter2-hunter2" }, { output: `private-output ${SECRET}` });
    log.say("private-answer").save(home);
    expect(JSON.stringify(await exported(home, log.id, format))).not.toMatch(/private-|\/work\/shop/);
    const full = await exported(home, log.id, format, "--include-text");
    check(full);
    for (const part of ["prompt", "command", "output", "answer"])
      expect(JSON.stringify(full)).toContain(`private-${part}`);
    expect(JSON.stringify(full)).not.toMatch(new RegExp(`${SECRET}|hunter2`));
  });
});

test("the session format refuses to include text", async () => {
  expect((await run(tempDir(), ["export", "x", "--out", "x.json", "--include-text"])).status).toBe(2);
});
