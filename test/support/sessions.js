// Writes one story in the log format of each agent, so that a detector is tested on all four alike.
// A story is a list of steps: see `ask`, `say`, `sh`, `read` and `edit`.
import path from "node:path";
import { put, tempDir } from "./cli.js";

export const AGENTS = ["claude-code", "codex", "muse", "serf"];
export const UUID = "11111111-2222-7333-8444-555555555555";
const SERF_ID = "0344QWn7UU0kmWIeQtq4ew";
const WORKSPACE = "/work/shop";

export const ask = (text = "Go on.", more = {}) => ({ ask: text, ...more });
export const say = (text = "Done.", more = {}) => ({ say: text, ...more });
export const sh = (command, output = "", exit = 0, more = {}) => ({ tool: "shell", command, output, exit, ...more });
export const read = (file, output = "text") => ({ tool: "read", file, output, exit: 0 });
export const edit = (file, change, exit = 0, more = {}) => ({
  tool: "edit",
  file,
  change,
  exit,
  output: exit ? "no match" : "ok",
  ...more,
});
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

/** Gives each step a time, an id, and unless it has one a warm cache. `pause` is in seconds. */
function timed(story) {
  let time = Date.UTC(2026, 0, 5, 10);
  return story.flat().map((step, index) => {
    time += (step.pause ?? 2) * 1000;
    const usage = { input: 10, output: 100, cached: 1000, ...step.usage };
    return { model: "claude-sonnet-4-5", ...step, time, iso: new Date(time).toISOString(), id: `id${index}`, usage };
  });
}

export function claudeRecords(story, sessionId = UUID) {
  const records = [];
  const add = (step, record) => {
    const chain = { parentUuid: records.at(-1)?.uuid ?? null, uuid: `u${records.length}` };
    records.push({ ...chain, ...record, timestamp: step.iso, sessionId, cwd: WORKSPACE, version: "2.1.300" });
  };
  const respond = (step, block, stop_reason) => {
    const usage = {
      input_tokens: step.usage.input,
      output_tokens: step.usage.output,
      cache_read_input_tokens: step.usage.cached,
    };
    add(step, {
      type: "assistant",
      message: { id: `msg_${step.id}`, role: "assistant", model: step.model, content: [block], stop_reason, usage },
    });
  };
  for (const step of timed(story)) {
    if (step.ask) add(step, { type: "user", message: { role: "user", content: step.ask } });
    else if (!step.tool) respond(step, { type: "text", text: step.say }, step.cut ? "max_tokens" : "end_turn");
    else {
      const [name, input] = {
        shell: ["Bash", { command: step.command, description: step.note }],
        read: ["Read", { file_path: step.file }],
        edit: ["Edit", { file_path: step.file, old_string: step.replaces, new_string: step.change }],
      }[step.tool];
      respond(step, { type: "tool_use", id: step.id, name: step.name ?? name, input }, "tool_use");
      const content =
        step.exit && step.command && !step.neverRan ? `Exit code ${step.exit}\n${step.output}` : step.output;
      const result = { type: "tool_result", tool_use_id: step.id, content, is_error: step.exit !== 0 };
      if (!step.unanswered) add(step, { type: "user", message: { role: "user", content: [result] } });
    }
  }
  return records;
}

export function codexRecords(story) {
  const steps = timed(story);
  const records = [
    { timestamp: steps[0].iso, type: "session_meta", payload: { id: UUID, cwd: WORKSPACE, cli_version: "0.177.3" } },
  ];
  let turn_id;
  for (const step of steps) {
    const add = (type, payload) => records.push({ timestamp: step.iso, type, payload });
    const { input, output, cached } = step.usage;
    const usage = { input_tokens: input + cached, cached_input_tokens: cached, output_tokens: output };
    const bill = () => add("token_usage_record", { response_id: `resp_${step.id}`, model: step.model, usage });
    if (step.ask) {
      turn_id = step.id;
      add("event_msg", { type: "task_started", turn_id });
      add("response_item", { type: "message", role: "user", content: [{ text: step.ask }] });
    } else if (!step.tool) {
      add("response_item", { type: "message", role: "assistant", content: [{ text: step.say }] });
      bill();
      const error = step.cut ? { message: "Incomplete response returned, reason: max_output_tokens" } : undefined;
      add("event_msg", { type: "task_complete", turn_id, error });
    } else {
      const patch = {
        input: `*** Begin Patch\n*** Update File: ${step.file}\n${step.replaces ? `-${step.replaces}\n` : ""}+${step.change}\n*** End Patch`,
      };
      const args = step.tool === "edit" ? patch : { cmd: step.command ?? `cat ${step.file}`, justification: step.note };
      const name = step.name ?? (step.tool === "edit" ? "apply_patch" : "exec_command");
      add("response_item", { type: "function_call", name, arguments: JSON.stringify(args), call_id: step.id });
      bill();
      const result = `Wall time: 0.${step.time % 97} seconds\nProcess exited with code ${step.exit}\nOutput:\n${step.output}`;
      if (!step.unanswered) add("response_item", { type: "function_call_output", call_id: step.id, output: result });
    }
  }
  return records;
}

function museRecords(story) {
  const records = [];
  const steps = timed(story);
  const record = (step, payload_type, payload) => {
    const sequence = records.length + 1;
    records.push({
      id: `r${sequence}`,
      stream: { kind: "session", id: UUID },
      sequence,
      recorded_at: step.time * 1000,
      payload_type,
      payload,
    });
  };
  record(steps[0], "runtime.session.metadata", { record: { workspace_root: WORKSPACE, build: { semver: "1.4.2" } } });
  let run_id;
  for (const step of steps) {
    const add = (event) => record(step, "runtime.session", { kind: "run", run_id, event });
    if (step.ask) {
      run_id = step.id;
      add({ kind: "started", prompt: step.ask });
      continue;
    }
    const { input, output, cached } = step.usage;
    const usage = { input_tokens: input + cached, cached_tokens: cached, output_tokens: output };
    add({ kind: "model_completed", model: step.model, usage, finish_reason: step.cut ? "length" : "stop" });
    if (!step.tool) {
      add({ kind: "assistant_message_committed", text: step.say });
      add({ kind: "terminal", terminal: "completed" });
      continue;
    }
    const name = step.name ?? { shell: "bash", read: "read_file", edit: "edit_file" }[step.tool];
    const args = JSON.stringify({
      command: step.command,
      description: step.note,
      path: step.file,
      find: step.replaces,
      replace: step.change,
    });
    add({ kind: "assistant_tool_calls_committed", tool_calls: [{ call_id: step.id, name, args }] });
    const report = JSON.stringify({
      chunk_id: step.id,
      command: step.command,
      exit_code: step.exit,
      output: step.output,
    });
    const text = step.command ? report : (step.exit ? "tool failed: " : "") + step.output;
    if (!step.unanswered) add({ kind: "tool_result_batch_committed", results: [{ tool_call_id: step.id, text }] });
  }
  return records;
}

function serfRecords(story) {
  const steps = timed(story);
  const records = [
    {
      kind: "header",
      format_version: 2,
      session_id: SERF_ID,
      created_at: steps[0].iso,
      model: "m",
      working_dir: WORKSPACE,
    },
  ];
  for (const step of steps) {
    const add = (kind, role, part, more) => {
      const turn = { kind, message: { role, content: [part] }, timestamp: step.iso, ...more };
      records.push({ kind: "entry", seq: records.length - 1, turn });
    };
    const usage = {
      input_tokens: step.usage.input,
      output_tokens: step.usage.output,
      cache_read_tokens: step.usage.cached,
    };
    const respond = (part) => add("ASSISTANT", "assistant", part, { usage, response_model: step.model });
    if (step.ask) add("USER_INPUT", "user", { kind: "text", text: step.ask });
    else if (!step.tool) respond({ kind: "text", text: step.say });
    else {
      const name = step.name ?? { shell: "shell", read: "read_file", edit: "edit_file" }[step.tool];
      const args = {
        command: step.command,
        purpose: step.note,
        file_path: step.file,
        old_string: step.replaces,
        new_string: step.change,
      };
      respond({ kind: "tool_call", tool_call: { id: step.id, name, arguments: args } });
      const content = step.command ? `${step.output}\n[exit ${step.exit}]` : step.output;
      const tool_result = { tool_call_id: step.id, name, content, is_error: step.exit !== 0 };
      if (!step.unanswered) add("TOOL_RESULTS", "tool", { kind: "tool_result", tool_result });
    }
  }
  return records;
}

const LAYOUTS = {
  "claude-code": [`.claude/projects/-work-shop/${UUID}.jsonl`, claudeRecords],
  codex: [`.codex/sessions/2026/01/05/rollout-2026-01-05T10-00-00-${UUID}.jsonl`, codexRecords],
  muse: [`.local/share/muse/sessions/2026/01/05/${UUID}/session.jsonl`, museRecords],
  serf: [`.local/state/evener/projects/work-shop-4aTLnyL6jT/sessions/${SERF_ID}.transcript.jsonl`, serfRecords],
};

export const logPath = (home, agent) => path.join(home, LAYOUTS[agent][0]);
export const recordsOf = (agent, story) => LAYOUTS[agent][1](story);

/** A HOME in which each of these agents has one session that tells the story. */
export function homeTelling(story, agents = AGENTS, home = tempDir()) {
  for (const agent of agents) put(logPath(home, agent), recordsOf(agent, story));
  return home;
}

/** Adds a Claude Code session that ended so many days ago. Its file is new, whatever the times in it. */
export function addSession(home, id, story, workspace = WORKSPACE, daysOld = 0) {
  const written = claudeRecords(story, id);
  const shift = Date.now() - daysOld * 86_400_000 - Date.parse(written.at(-1).timestamp);
  const records = written.map(({ message, timestamp, ...record }) => ({
    ...record,
    message: message.id ? { ...message, id: `${message.id}${id}` } : message,
    timestamp: new Date(Date.parse(timestamp) + shift).toISOString(),
    cwd: workspace,
  }));
  return put(`${home}/.claude/projects/p/${id}.jsonl`, records);
}
