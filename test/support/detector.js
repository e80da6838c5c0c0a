// Tests a detector in process: a story becomes events, the detector measures them, and the bundled runbooks judge.
// A story is a list of the steps in sessions.js, and of `event(kind, fields)` for anything else.
import fs from "node:fs";
import { deserialize, serialize } from "node:v8";
import { describe, expect, test } from "vitest";
import { withoutSymptoms } from "../../src/diagnosis/findings.ts";
import { incidentsOf } from "../../src/diagnosis/incidents.ts";
import { ALL_FOLDS, finishFolds } from "../../src/facts/fold-facts.ts";
import { packFacts, unpack } from "../../src/facts/packed-facts.ts";
import { evaluate } from "../../src/runbooks/evaluate.ts";
import { parseRunbook } from "../../src/runbooks/parse.ts";
import { RUNBOOK_SCENARIOS } from "./runbook-scenarios.js";

export { ask, edit, read, say, sh, times } from "./sessions.js";

/** An agent's whole answer to one prompt. */
export const turn = (prompt, ...steps) => [
  { ask: prompt },
  steps,
  ...(steps.flat(Infinity).at(-1)?.say === undefined ? [{ say: "Done." }] : []),
];
/** An edit that replaces one text with another. */
export const replace = (file, replaces, change) => ({ tool: "edit", file, change, replaces, exit: 0, output: "ok" });
export const event = (kind, fields = {}) => ({ event: kind, fields });
/** A call of any other tool. `more` may give its `input`, `output` and `outcome`. */
export const call = (name, action, more = {}) => ({ tool: "other", name, action, output: "", ...more });

const START = Date.UTC(2026, 0, 5, 10);
const FOLDER = new URL("../../runbooks/", import.meta.url);
const RUNBOOKS = fs
  .readdirSync(FOLDER)
  .map((file) => parseRunbook(file.replace(/\.md$/, ""), fs.readFileSync(new URL(file, FOLDER), "utf8")).runbook);
const COVERAGE = {
  records: 0,
  bytes: 0,
  unknown_kinds: {},
  corrupt_count: 0,
  corrupt_lines: [],
  not_recorded: [],
  unreadable: [],
};

function callOf({ tool, command, file, change, replaces, note, name, action, input }) {
  if (tool === "shell")
    return { name: "Bash", input: { command, description: note }, action: { type: "shell", command } };
  if (tool === "read") return { name: "Read", input: { file }, action: { type: "read", path: file } };
  if (tool !== "edit") return { name, input: input ?? {}, action };
  const changes = [{ path: file, change: "modify", hunks: [{ removed: replaces ?? "", added: change }] }];
  return { name: "Edit", input: { file, change, replaces }, action: { type: "edit", changes } };
}

/** A step may have `pause`, the seconds before it; a call `takes` seconds, and may have `outcome` and `truncated`. */
export function eventsOf(story) {
  const at = { seq: 0, offset: 0, time: START, entry: 0, response: 0, runId: null };
  const events = [{ kind: "session_info", at: { ...at }, workspace: "/work/shop" }];
  let running = false;
  const emit = (kind, fields) => events[events.push({ kind, at: { ...at }, ...fields }) - 1];
  const enter = (label, role) => [at.entry++, emit("entry", { label, role })];
  const endRun = (outcome) => {
    if (running) emit("run_end", { outcome });
    running = false;
  };
  const bill = ({ usage, model = "claude-sonnet-4-5", say = "", cut }, id) => {
    const { input = 10, output = 100, cached = 1000 } = usage ?? {};
    const counts = { textLength: say.length, toolCallCount: Number(id.startsWith("call")), cutOff: cut };
    const tokens = { input, output, cache_read: cached, cache_write: 0 };
    emit("model_attempt", { id: `msg-${id}`, groupId: id, index: 1, final: true, model, usage: tokens, ...counts });
  };
  for (const [index, step] of story.flat(Infinity).entries()) {
    Object.assign(at, { seq: index + 1, offset: index + 1, time: at.time + (step.pause ?? 2) * 1000 });
    if (step.event === "run_end") endRun(step.fields.outcome);
    else if (step.event) emit(step.event, step.fields);
    else if (step.ask) {
      if (!step.midTurn) {
        endRun("abandoned");
        [at.runId, running] = [`run-${index}`, true];
        emit("run_start");
      }
      enter("USER_INPUT", "user");
      emit("user_input", { text: step.ask, midTurn: step.midTurn, hasImage: step.hasImage });
    } else {
      at.response++;
      enter("ASSISTANT", "assistant");
      if (!step.tool) {
        if (step.say) emit("assistant_text", { text: step.say });
        bill(step, `answer-${index}`);
        if (!step.goesOn) endRun("completed");
        continue;
      }
      const made = emit("tool_call", { id: `call-${index}`, nested: false, ...callOf(step) });
      bill(step, made.id);
      if (step.unanswered) continue;
      at.time += (step.takes ?? 0) * 1000;
      enter("TOOL_RESULTS", "tool");
      const { output: text, exit, truncated, outcome = exit ? "error" : "ok" } = step;
      const exitCode = (step.tool === "shell" && exit) || undefined;
      const isError = !["ok", "running"].includes(outcome);
      emit("tool_result", {
        callId: made.id,
        name: made.name,
        call: made,
        text,
        isError,
        outcome,
        exitCode,
        truncated,
        changes: step.changes,
        answers: step.answers,
        ofJob: step.ofJob,
      });
    }
  }
  return events;
}

/** With `inSteps`, the state is cached and loaded again after each event, as when a log is read on. */
function factsOf(story, inSteps) {
  let states = ALL_FOLDS.start({ patterns: {} });
  for (const one of eventsOf(story)) {
    ALL_FOLDS.feed(states, [one]);
    if (!inSteps) continue;
    ALL_FOLDS.seal(states);
    states = deserialize(serialize(states));
  }
  return unpack(packFacts(finishFolds(states, COVERAGE)).bytes);
}

function memberOf(story, id) {
  const facts = factsOf(story, false);
  if (story.flat(Infinity).length < 100) expect(factsOf(story, true), "reading on").toEqual(facts);
  const session = {
    runtime: "claude-code",
    id,
    ref: id,
    path: `/${id}`,
    files: [],
    bucket: "",
    bytes: 0,
    modifiedAt: START,
  };
  return { session, facts, children: [], helper: false, incidents: [] };
}

/**
 * What the runbooks find with this detector: each finding's category and severity, and its incident's fields.
 * `children` are stories too; `owner`, `ownStatus` and `idleMinutes` describe the machine.
 */
export function findingsOf(detector, story, { children = [], owner = "live", ownStatus, idleMinutes = 0 } = {}) {
  const member = memberOf(story, "root");
  member.children = children.map((child, index) => ({ ...memberOf(child, `child-${index}`), parent: member }));
  const surroundings = {
    now: START + idleMinutes * 60_000,
    home: "/home",
    ownerOf: () => owner,
    ownStatusOf: () => ownStatus,
    storeHas: () => false,
  };
  member.incidents = incidentsOf(member, surroundings);
  return withoutSymptoms(evaluate(RUNBOOKS, [member], "diagnose"))
    .filter(({ incident }) => detector.incidents.some(({ name }) => name === incident?.kind))
    .map(({ check, severity, incident }) => ({
      category: check.category,
      severity,
      unlisted: incident.unlisted,
      ...incident.fields,
    }));
}

/** The runbooks on this detector's incidents that have no recorded scenarios. */
function runbooksShownBy({ incidents }) {
  const isOnIncident = ({ each }) => incidents.some(({ name }) => name === each);
  return RUNBOOKS.filter(({ name, checks }) => checks.some(isOnIncident) && !(name in RUNBOOK_SCENARIOS));
}

/**
 * A healthy case is a story, and must give no finding. A broken one is `[story, finding, options]`, where `finding` is
 * a part of the one finding that is expected, or a list of several.
 */
export function testDetector(detector, { healthy, broken }) {
  describe(detector.name, () => {
    test.each(Object.entries(healthy))("healthy: %s", (_, story) => {
      expect(findingsOf(detector, story)).toEqual([]);
    });
    test.each(Object.entries(broken))("broken: %s", (_, [story, expected, options]) => {
      expect(findingsOf(detector, story, options)).toMatchObject([expected].flat());
    });
    test.each(runbooksShownBy(detector))("the runbook $name catches a broken story", ({ checks }) => {
      const found = Object.values(broken).flatMap(([story, , options]) => findingsOf(detector, story, options));
      expect(found.some(({ category }) => checks.some((check) => check.category === category))).toBe(true);
    });
  });
}
