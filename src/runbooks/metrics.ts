import type { Topic } from "../core/coverage.js";
import type { Facts, Health } from "../core/facts.js";
import type { Value } from "../core/finding.js";
import { own } from "../core/json.js";
import { type Span, WHOLE_SESSION } from "../core/place.js";
import { TOOL_ERROR_CLASSES } from "../core/runbook.js";
import { INCIDENT_KINDS } from "../detectors/registry.js";
import { sumOf } from "../util/tally.js";

export type MetricType = "number" | "string" | "boolean";

export interface Metric {
  /** With `<…>` for a part that the author chooses. */
  name: string;
  type: MetricType;
  meaning: string;
  /** Where a log does not record this, the metric is not evaluated. */
  needs?: Topic;
  /** Set for a field of an incident. */
  kind?: string;
  /** Set for a figure of the whole session. `parts` are what the name has for its `<…>`. */
  read?(facts: Facts, ...parts: string[]): Value;
  /** Set for a figure that is about one place in the log. */
  placeIn?(facts: Facts): Span;
}

const PARTS: Record<string, string> = {
  "<class>": `(${TOOL_ERROR_CLASSES.join("|")})`,
  "<retry-class>": "(permanent|quota|retryable)",
};

function figure(name: string, meaning: string, read: Metric["read"], needs?: Topic): Metric {
  return { name, type: "number", meaning, read, needs };
}

function ofIdenticalRun(
  name: string,
  meaning: string,
  field: keyof Health["longest_identical_run"],
  type: MetricType,
): Metric {
  return {
    name: `longest_identical_run.${name}`,
    type,
    meaning,
    read: ({ health }) => health.longest_identical_run[field],
    placeIn: ({ health: { longest_identical_run: run } }) => ({
      ...WHOLE_SESSION,
      firstEntry: run.first_entry,
      lastEntry: run.last_entry + 1,
    }),
  };
}

const SESSION_METRICS: readonly Metric[] = [
  figure("tool_calls.<tool>", "calls of that tool", ({ health }, tool = "") => own(health.tool_calls, tool) ?? 0),
  figure(
    "tool_errors.<tool>.<class>",
    "its failed results of that class",
    ({ health }, tool = "", errorClass = "") => own(health.tool_errors, tool)?.[errorClass] ?? 0,
  ),
  figure(
    "steering.<kind>",
    "texts of that kind that the agent put into the conversation",
    ({ health }, kind = "") => own(health.steering, kind) ?? 0,
    "steering",
  ),
  figure(
    "jobs.zero_output_terminal",
    "finished jobs with no output",
    ({ health }) => health.jobs.zero_output_terminal,
    "job_output",
  ),
  figure(
    "jobs.<reason>",
    "jobs that finished for that reason",
    ({ health }, reason = "") => own(health.jobs.by_terminal_reason, reason) ?? 0,
    "jobs",
  ),
  ofIdenticalRun("length", "the most neighbouring calls with one name and the same arguments", "length", "number"),
  ofIdenticalRun("tool", "their tool", "tool", "string"),
  ofIdenticalRun("errors", "all of them failed", "all_errors", "boolean"),
  ofIdenticalRun("all_errors", "all the calls of that run failed", "all_errors", "boolean"),
  figure("truncation_warnings", "results that were cut", ({ health }) => health.truncation_warnings),
  figure(
    "stale_notifications",
    "notifications after the final answer",
    ({ health }) => health.stale_notifications,
    "result_tool",
  ),
  figure(
    "user_corrections",
    "user and steering turns after the final answer",
    ({ health }) => health.user_corrections,
    "result_tool",
  ),
  figure("apilog.calls", "attempts to call the model", ({ api }) => api.calls, "tokens"),
  figure("apilog.empties", "attempts recorded with no text and no call", ({ api }) => api.empties, "tokens"),
  figure("apilog.recorded_empty", "another name for apilog.empties", ({ api }) => api.recorded_empty, "tokens"),
  figure("apilog.errors", "failed attempts", ({ api }) => api.errors, "provider_errors"),
  figure("apilog.avg_latency_ms", "their mean latency", ({ api }) => api.avg_latency_ms ?? 0, "latency"),
  figure(
    "apilog.retry_storm_groups",
    "calls that took three or more attempts",
    ({ api }) => api.retry_storm_groups,
    "retries",
  ),
  figure("apilog.unsettled_groups", "calls with no recorded end", ({ api }) => api.unsettled_groups, "retries"),
  figure(
    "apilog.errors_by_class.<retry-class>",
    "failed attempts that are permanent, quota or retryable",
    ({ api }, name = "") => own(api.errors_by_class, name) ?? 0,
    "provider_errors",
  ),
  figure("session.turns", "requests that the agent worked on", ({ profile }) => profile.runs),
  figure("session.tool_calls", "calls of all tools", ({ health }) => sumOf(health.tool_calls)),
  figure("session.compactions", "compactions", ({ profile }) => profile.compactions),
  figure("session.output_tokens", "tokens that the model wrote", ({ profile }) => profile.tokens.output, "tokens"),
];

const INCIDENT_METRICS = [...INCIDENT_KINDS.values()].flatMap(({ name: kind, metrics, needs }) =>
  Object.entries(metrics).map(([field, [example, meaning]]): Metric => {
    return { name: `${kind}.${field}`, type: typeof example as MetricType, meaning, kind, needs };
  }),
);

export const METRICS: readonly Metric[] = [...SESSION_METRICS, ...INCIDENT_METRICS];

export interface NamedMetric extends Metric {
  parts: string[];
}

const resolved = new Map<string, NamedMetric | undefined>();

function lookUp(name: string): NamedMetric | undefined {
  const exact = METRICS.find((metric) => metric.name === name);
  if (exact) return exact.name.includes("<") ? undefined : { ...exact, parts: [] };
  for (const metric of SESSION_METRICS.filter((candidate) => candidate.name.includes("<"))) {
    const pattern = metric.name.replaceAll(".", "\\.").replace(/<[\w-]+>/g, (part) => PARTS[part] ?? "(.+)");
    // Short input: the name of a metric.
    const parts = new RegExp(`^${pattern}$`).exec(name)?.slice(1);
    if (parts) return { ...metric, parts };
  }
  return undefined;
}

export function findMetric(name: string): NamedMetric | undefined {
  if (!resolved.has(name)) resolved.set(name, lookUp(name));
  return resolved.get(name);
}
