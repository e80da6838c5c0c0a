import { isFault, providerIdOf } from "../../core/event.js";
import { promptTokens } from "../../core/tokens.js";
import { VERSION } from "../../core/version.js";
import { safeJson } from "../../privacy/gate.js";
import type { ExportFormat } from "./format.js";
import { type Attributes, encodeSpan, jsonAttribute, keyValues, SPAN_KIND, type Span } from "./otlp-span.js";
import type { Call, Step, Turn } from "./steps.js";
import { findingFields, readTrajectories, stableId, type Trajectory } from "./trajectory.js";

/** OpenTelemetry traces with the GenAI conventions: a trace for each turn of the root session. */

const NO_TURN: Turn = { at: { seq: 0, offset: 0, time: null, entry: 0, response: 0, runId: null }, steps: [] };

/** A span that has no place in a trace yet. */
type Draft = Omit<Span, "traceId" | "spanId">;

function messages(role: string, steps: readonly Step[]): string | undefined {
  const parts = steps.flatMap(({ texts }) => texts).map((content) => ({ type: "text", content }));
  const finish = role === "assistant" ? { finish_reason: steps[0]?.attempt?.finishReason ?? "unknown" } : {};
  return parts.length > 0 ? jsonAttribute([{ role, parts, ...finish }]) : undefined;
}

function chatSpan(step: Step, fallbackModel: string | undefined, fallbackTime: number): Draft {
  const { attempt } = step;
  const { model = fallbackModel, usage, latencyMs, finishReason } = attempt ?? {};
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
      "gen_ai.usage.cache_read.input_tokens": usage?.cache_read,
      "gen_ai.usage.cache_creation.input_tokens": usage?.cache_write,
      "gen_ai.output.messages": messages("assistant", [step]),
    },
  };
}

function toolSpan({ id, name, at, input, result }: Call, fallbackTime: number): Draft {
  const start = at.time ?? fallbackTime;
  return {
    name: `execute_tool ${name}`,
    kind: SPAN_KIND.internal,
    start,
    end: result?.time ?? start,
    errorType: result && isFault(result.outcome) ? result.outcome : undefined,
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

function turnSpan(
  { at, ending, steps }: Turn,
  parts: readonly Draft[],
  trajectory: Trajectory,
  fallbackTime: number,
): Draft {
  const { runtime } = trajectory.session;
  const start = parts.reduce((earliest, part) => Math.min(earliest, part.start), at.time ?? fallbackTime);
  // A turn that was abandoned is closed when the session is resumed, which may be days later.
  const closed = ending?.outcome === "abandoned" ? undefined : ending?.at.time;
  const prompts = steps.filter(({ kind }) => kind === "prompt");
  return {
    name: `invoke_agent ${runtime}`,
    kind: SPAN_KIND.internal,
    start,
    end: parts.reduce((latest, part) => Math.max(latest, part.end), closed ?? start),
    errorType: ending?.outcome === "failed" || ending?.outcome === "abandoned" ? ending.outcome : undefined,
    attributes: {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": runtime,
      "gen_ai.provider.name": steps.find(({ attempt }) => attempt?.provider)?.attempt?.provider,
      "gen_ai.input.messages": messages("user", prompts),
      "agent_doctor.outcome": ending?.outcome,
      "agent_doctor.unreadable": trajectory.unreadable,
    },
  };
}

const prefixed = (fields: Attributes): Attributes =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [`agent_doctor.finding.${key}`, value]));

/** Each finding is an event on the span of the turn in which it ends. */
function addFindings({ findings, turns }: Trajectory, turnSpans: readonly Span[], includeText: boolean): void {
  for (const { finding, place } of findings) {
    const index = turns.findLastIndex(({ at, steps }) => (steps[0]?.at ?? at).entry <= (place.lastTurn ?? Infinity));
    const span = turnSpans[Math.max(0, index)];
    if (!span) continue;
    const time = Math.min(span.end, Math.max(span.start, Date.parse(place.time ?? "") || span.end));
    const event = { name: "agent_doctor.finding", time, attributes: prefixed(findingFields(finding, includeText)) };
    span.events = [...(span.events ?? []), event];
  }
}

/** `parentAt` gives the span of another session that a turn which starts at some time lies under. */
function spansOf(trajectory: Trajectory, includeText: boolean, parentAt?: (time: number) => Span | undefined): Span[] {
  const { session, turns } = trajectory;
  const spans: Span[] = [];
  const place = (draft: Draft, parent: Span | undefined): Span => {
    const key = [session.runtime, session.id, spans.length];
    const ids = { traceId: parent?.traceId ?? stableId(32, "trace", ...key), spanId: stableId(16, ...key) };
    const attributes = { ...draft.attributes, "gen_ai.conversation.id": session.id };
    const span = { ...ids, parentSpanId: parent?.spanId, ...draft, attributes };
    spans.push(span);
    return span;
  };
  // A span must have a time. Where the log has none, the file's stands in.
  const time = turns.find(({ at }) => at.time !== null)?.at.time ?? session.modifiedAt;
  const turnSpans = (turns.length > 0 ? turns : [NO_TURN]).map((turn) => {
    const parts = turn.steps
      .filter(({ kind }) => kind === "response" || kind === "failure")
      .flatMap((step) => [chatSpan(step, trajectory.model, time), ...step.calls.map((call) => toolSpan(call, time))]);
    const draft = turnSpan(turn, parts, trajectory, time);
    const span = place(draft, parentAt?.(draft.start));
    for (const part of parts) place(part, span);
    return span;
  });
  addFindings(trajectory, turnSpans, includeText);
  const descendants = trajectory.children.flatMap(({ trajectory: child, callId }) => {
    const call = callId && spans.find(({ attributes }) => attributes["gen_ai.tool.call.id"] === callId);
    return spansOf(
      child,
      includeText,
      (start) => call || (turnSpans.findLast((span) => span.start <= start) ?? turnSpans[0]),
    );
  });
  return spans.concat(descendants);
}

/** One line, which is both a request's body and what a collector's file receiver reads. */
export const writeOtlp: ExportFormat = (family, write, context) => {
  const { root, summary } = readTrajectories(family, context);
  const resource = { attributes: keyValues({ "service.name": root.session.runtime, "service.version": root.version }) };
  const spans = spansOf(root, context.includeText).map(encodeSpan);
  const scopeSpans = [{ scope: { name: "agent-doctor", version: VERSION }, spans }];
  write(`${safeJson({ resourceSpans: [{ resource, scopeSpans }] })}\n`);
  return summary;
};
