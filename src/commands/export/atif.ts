import type { Billing } from "../../core/event.js";
import { addTokens, noTokens, promptTokens } from "../../core/tokens.js";
import { VERSION } from "../../core/version.js";
import { groupBy } from "../../util/collections.js";
import { formatBytes, isoTime } from "../../util/format.js";
import type { ExportFormat } from "./format.js";
import { mapLazily, StreamedList, writeJson } from "./json-stream.js";
import type { Call, Step } from "./steps.js";
import { findingFields, readTrajectories, type Trajectory } from "./trajectory.js";

/** The Agent Trajectory Interchange Format. Its readers refuse unknown keys, so ours go under `extra`. */

const SCHEMA_VERSION = "ATIF-v1.7";
const SOURCES = { prompt: "user", notice: "system", compaction: "system", failure: "system", response: "agent" };
/** The format wants at least one step. */
const NO_STEPS = [{ step_id: 1, source: "system", message: "[the log holds no steps]" }];

const omitted = (bytes: number): string => (bytes === 0 ? "" : `[${formatBytes(bytes)} left out]`);
const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
const trajectoryId = ({ session }: Pick<Trajectory, "session">): string => `${session.runtime}:${session.id}`;

type ChildrenByCall = Map<string, Trajectory["children"]>;

function messageOf({ kind, attempt, texts, bytes }: Step): string {
  if (kind === "compaction") return "[the context was compacted]";
  if (kind === "failure") return `[the request failed: ${attempt?.error?.class}]`;
  return texts.length > 0 ? texts.join("\n\n") : omitted(bytes);
}

function metricsOf({ usage, cacheUnrecorded }: Billing): object | undefined {
  if (!usage) return undefined;
  const cache = { cached_tokens: usage.cache_read, extra: { cache_creation_input_tokens: usage.cache_write } };
  return { prompt_tokens: promptTokens(usage), completion_tokens: usage.output, ...(!cacheUnrecorded && cache) };
}

function resultOf({ id, result }: Call, children: ChildrenByCall): object[] {
  const started = children.get(id) ?? [];
  const refs = unlessEmpty(started.map((child) => ({ trajectory_id: trajectoryId(child) })));
  if (!result && !refs) return [];
  const content = result && (result.text ?? omitted(result.bytes));
  return [{ source_call_id: id, content, subagent_trajectory_ref: refs }];
}

function stepOf(step: Step, index: number, children: ChildrenByCall): object {
  const { kind, at, attempt } = step;
  const calls = step.calls.filter(({ nested }) => !nested);
  const results = unlessEmpty(calls.flatMap((call) => resultOf(call, children)));
  const outcomes = calls.map(({ id, result }) => ({
    tool_call_id: id,
    outcome: result?.outcome,
    exit_code: result?.exitCode,
  }));
  return {
    step_id: index + 1,
    timestamp: isoTime(at.time) ?? undefined,
    source: SOURCES[kind],
    message: messageOf(step),
    model_name: kind === "response" ? attempt?.model : undefined,
    tool_calls: unlessEmpty(
      calls.map(({ id, name, input = {} }) => ({ tool_call_id: id, function_name: name, arguments: input })),
    ),
    observation: results && { results },
    metrics: attempt && metricsOf(attempt),
    extra: { entry: at.entry, error: attempt?.error?.class, outcomes: unlessEmpty(outcomes) },
  };
}

function documentOf(trajectory: Trajectory, includeText: boolean): object {
  const { session, version = "unknown", model, children, findings } = trajectory;
  const steps = trajectory.turns.flatMap((turn) => turn.steps);
  const byCall = groupBy(
    children.filter(({ callId }) => callId),
    ({ callId }) => callId ?? "",
  );
  const usages = steps.flatMap(({ attempt }) => attempt?.usage ?? []);
  const total = usages.length > 0 ? usages.reduce(addTokens, noTokens()) : undefined;
  const recordsCache = steps.some(({ attempt }) => attempt?.usage && !attempt.cacheUnrecorded);
  return {
    schema_version: SCHEMA_VERSION,
    session_id: session.id,
    trajectory_id: trajectoryId(trajectory),
    agent: { name: session.runtime, version, model_name: model },
    steps:
      steps.length > 0
        ? new StreamedList(mapLazily(steps, (step, index) => stepOf(step, index, byCall)))
        : new StreamedList(NO_STEPS),
    final_metrics: {
      total_prompt_tokens: total && promptTokens(total),
      total_completion_tokens: total?.output,
      total_cached_tokens: recordsCache ? total?.cache_read : undefined,
      total_steps: Math.max(1, steps.length),
    },
    subagent_trajectories:
      children.length > 0
        ? new StreamedList(mapLazily(children, (child) => documentOf(child.read(), includeText)))
        : undefined,
    extra: {
      generator: `agent-doctor ${VERSION}`,
      includes_text: includeText,
      not_recorded: trajectory.notRecorded,
      corrupt_lines: trajectory.corruptLines,
      unreadable: trajectory.unreadable,
      findings: findings.map(({ finding, place }) => ({
        ...findingFields(finding, includeText),
        first_entry: place.firstTurn,
        last_entry: place.lastTurn,
      })),
    },
  };
}

export const writeAtif: ExportFormat = (family, write, context) => {
  const { root, summary } = readTrajectories(family, context);
  writeJson(documentOf(root, context.includeText), write, 2);
  return summary;
};
