import { providerIdOf, recordedTokens } from "../../core/event.js";
import { promptTokens } from "../../core/tokens.js";
import { VERSION } from "../../core/version.js";
import type { ExportFormat } from "./format.js";
import { mapLazily, StreamedList, writeJson } from "./json-stream.js";
import { type Attributes, encodeSpan, jsonAttribute, keyValues, SPAN_KIND, type Span } from "./otlp-span.js";
import type { Call, Step, TurnSteps } from "./steps.js";
import { findingFields, readTrajectories, stableId, type Trajectory } from "./trajectory.js";

/** OpenTelemetry traces with the GenAI conventions: a trace for each turn of the root session. */

const NO_TURN: TurnSteps = { at: { seq: 0, offset: 0, time: null, entry: 0, response: 0, runId: null }, steps: [] };

/** A span that has no place in a trace yet. */
type LooseSpan = Omit<Span, "traceId" | "spanId">;

function messages(role: string, steps: readonly Step[]): string | undefined {
  const parts = steps.flatMap(({ texts }) => texts).map((content) => ({ type: "text", content }));
  const finish = role === "assistant" ? { finish_reason: steps[0]?.attempt?.finishReason ?? "unknown" } : {};
  return parts.length > 0 ? jsonAttribute([{ role, parts, ...finish }]) : undefined;
}

function chatSpan(step: Step, fallbackModel: string | undefined, fallbackTime: number): LooseSpan {
  const { attempt } = step;
  const { model = fallbackModel, usage, latencyMs, finishReason } = attempt ?? {};
  const { cache_read, cache_write } = recordedTokens(attempt ?? {});
  const end = step.end ?? fallbackTime;
  return {
    name: model ? `chat ${model}` : "chat",
    kind: SPAN_KIND.client,
    start: latencyMs === undefined ? (step.start ?? end) : end - latencyMs,
    end,
    errorType: attempt?.error?.class,
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": attempt?.provider,
      "gen_ai.request.model": model,
      "gen_ai.response.id": attempt && providerIdOf(attempt),
      "gen_ai.response.finish_reasons": finishReason ? [finishReason] : undefined,
      "gen_ai.usage.input_tokens": usage && promptTokens(usage),
      "gen_ai.usage.output_tokens": usage?.output,
      "gen_ai.usage.cache_read.input_tokens": cache_read,
      "gen_ai.usage.cache_write.input_tokens": cache_write,
      // Its former name, which many readers still expect.
      "gen_ai.usage.cache_creation.input_tokens": cache_write,
      "gen_ai.output.messages": messages("assistant", [step]),
    },
  };
}

function toolSpan({ id, name, at, input, result }: Call, fallbackTime: number): LooseSpan {
  const start = at.time ?? fallbackTime;
  return {
    name: `execute_tool ${name}`,
    kind: SPAN_KIND.internal,
    start,
    end: result?.time ?? start,
    errorType: result?.failed ? result.outcome : undefined,
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": name,
      "gen_ai.tool.call.id": id,
      "gen_ai.tool.call.arguments": jsonAttribute(input),
      "gen_ai.tool.call.result": result?.text,
      "agent_doctor.outcome": result?.outcome,
    },
  };
}

/** The spans under a turn's own. They are made anew for each use, since a long turn has too many to hold. */
function* partsOf({ steps }: TurnSteps, { model }: Trajectory, fallbackTime: number): Generator<LooseSpan> {
  for (const step of steps) {
    if (step.kind !== "response" && step.kind !== "failure") continue;
    yield chatSpan(step, model, fallbackTime);
    for (const call of step.calls) yield toolSpan(call, fallbackTime);
  }
}

function turnSpan(turn: TurnSteps, trajectory: Trajectory, fallbackTime: number): LooseSpan {
  const { at, ending, steps } = turn;
  const { runtime } = trajectory.session;
  const outcome = ending?.outcome === "open" ? undefined : ending?.outcome;
  let [start, lastEnd] = [at.time ?? fallbackTime, -Infinity];
  for (const part of partsOf(turn, trajectory, fallbackTime))
    [start, lastEnd] = [Math.min(start, part.start), Math.max(lastEnd, part.end)];
  const prompts = steps.filter(({ kind }) => kind === "prompt");
  return {
    name: `invoke_agent ${runtime}`,
    kind: SPAN_KIND.internal,
    start,
    end: Math.max(lastEnd, ending?.end.time ?? start),
    errorType: outcome === "failed" || outcome === "abandoned" ? outcome : undefined,
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": runtime,
      "gen_ai.provider.name": steps.find(({ attempt }) => attempt?.provider)?.attempt?.provider,
      "gen_ai.input.messages": messages("user", prompts),
      "agent_doctor.outcome": outcome,
      "agent_doctor.unreadable": trajectory.unreadable,
    },
  };
}

const prefixed = (fields: Attributes): Attributes =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [`agent_doctor.finding.${key}`, value]));

/** Each finding is an event on the span of the turn in which it ends. */
function addFindings({ findings, turns }: Trajectory, turnSpans: readonly LooseSpan[], includeText: boolean): void {
  for (const { finding, place } of findings) {
    const index = turns.findLastIndex(({ at, steps }) => (steps[0]?.at ?? at).entry <= (place.lastTurn ?? Infinity));
    const span = turnSpans[Math.max(0, index)];
    if (!span) continue;
    const time = Math.min(span.end, Math.max(span.start, Date.parse(place.time ?? "") || span.end));
    const event = { name: "agent_doctor.finding", time, attributes: prefixed(findingFields(finding, includeText)) };
    span.events = [...(span.events ?? []), event];
  }
}

type Parent = Pick<Span, "traceId" | "spanId" | "start">;

/** `parentAt` gives the span of another session that a turn which starts at some time lies under. */
function* spansOf(
  trajectory: Trajectory,
  includeText: boolean,
  parentAt?: (time: number) => Parent | undefined,
): Generator<Span> {
  const { session, children } = trajectory;
  let count = 0;
  const place = (draft: LooseSpan, parent: Parent | undefined): Span => {
    const key = [session.runtime, session.id, count++];
    draft.attributes["gen_ai.conversation.id"] = session.id;
    const traceId = parent?.traceId ?? stableId(32, "trace", ...key);
    return Object.assign(draft, { traceId, spanId: stableId(16, ...key), parentSpanId: parent?.spanId });
  };
  // A span must have a time. Where the log has none, the file's stands in.
  const time = trajectory.turns.find(({ at }) => at.time !== null)?.at.time ?? session.modifiedAt;
  const turns = (trajectory.turns.length > 0 ? trajectory.turns : [NO_TURN]).map((turn) => ({
    turn,
    draft: turnSpan(turn, trajectory, time),
  }));
  addFindings(
    trajectory,
    turns.map(({ draft }) => draft),
    includeText,
  );
  const turnSpans: Parent[] = [];
  const starters = new Map<unknown, Parent | undefined>(
    children.flatMap(({ callId }) => (callId ? [[callId, undefined]] : [])),
  );
  for (const { turn, draft } of turns) {
    const parent = place(draft, parentAt?.(draft.start));
    turnSpans.push(parent);
    yield parent;
    for (const part of partsOf(turn, trajectory, time)) {
      const span = place(part, parent);
      const callId = part.attributes["gen_ai.tool.call.id"];
      if (starters.has(callId)) starters.set(callId, starters.get(callId) ?? span);
      yield span;
    }
  }
  const turnAt = (start: number): Parent | undefined =>
    turnSpans.findLast((span) => span.start <= start) ?? turnSpans[0];
  for (const { callId, read } of children)
    yield* spansOf(read(), includeText, (start) => starters.get(callId) ?? turnAt(start));
}

/** One line, which is both a request's body and what a collector's file receiver reads. */
export const writeOtlp: ExportFormat = (family, write, context) => {
  const { root, summary } = readTrajectories(family, context);
  const resource = { attributes: keyValues({ "service.name": root.session.runtime, "service.version": root.version }) };
  const spans = new StreamedList(mapLazily(spansOf(root, context.includeText), encodeSpan));
  const scopeSpans = new StreamedList([{ scope: { name: "agent-doctor", version: VERSION }, spans }]);
  writeJson({ resourceSpans: new StreamedList([{ resource, scopeSpans }]) }, write);
  return summary;
};
