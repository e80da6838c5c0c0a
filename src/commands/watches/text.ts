import type { Delivery, Watch } from "../../agents/registry.js";
import { coverageLines } from "../../terminal/coverage.js";
import { failureLines, fieldLines, fileHeading, notRecorded } from "../../terminal/fields.js";
import { oneLine, wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { plural } from "../../util/format.js";
import type { Watches } from "./run.js";

function breakerState({ runaway_drops: drops, max_self_influence_depth: depth }: Watch): string {
  if (drops > 0) return `FIRED, ${plural(drops, "runaway drop")}; max self-influence depth ${depth}`;
  return depth > 0 ? `bounded self-influence, max depth ${depth} (no runaway)` : "no self-influence";
}

function targetState({ target_job: job, target_job_missing }: Watch): string | undefined {
  if (!job) return target_job_missing ? "not in this session's jobs" : undefined;
  const ending = `exit=${job.exit_code ?? "-"} output_bytes=${job.output_bytes} ended=${job.ended_at ?? "-"}`;
  return `status=${job.status} reason=${job.reason ?? "-"} ${ending}`;
}

function deliveryLines(delivery: Delivery, style: Style): string[] {
  const words = [
    `${delivery.delivery_id} ${delivery.terminal}`,
    delivery.end_notice && "[end notice]",
    `trigger=${delivery.trigger_identity ?? "-"}/${delivery.trigger_reason ?? "-"}`,
    delivery.coalesced_count && `coalesced=${delivery.coalesced_count}`,
    delivery.self_influence_depth && `depth=${delivery.self_influence_depth}`,
    delivery.diagnostic_reason && `reason=${delivery.diagnostic_reason}`,
  ];
  return wrap(words.filter(Boolean).join(" "), style.width, "  · ");
}

function watchLines(watch: Watch, style: Style): string[] {
  const { generation, target, send_to, condition } = watch;
  const state = watch.active ? "active" : `ended: ${watch.end_reason ?? "no reason recorded"}`;
  const ends = `${watch.delivered} delivered, ${watch.dropped} dropped, ${watch.evicted} evicted`;
  const source = `from ${plural(watch.pending_lines, "pending line")}${watch.coalesced ? ", which coalesced" : ""}`;
  const facts = {
    "target job": targetState(watch),
    deliveries: `${watch.distinct_deliveries} distinct (${ends}) ${source}`,
    "still pending": watch.still_pending,
    "end notices": watch.end_notices && `${watch.end_notices} (the watch ended without firing, and said so)`,
    breaker: breakerState(watch),
  };
  const sessions = { owner: watch.owner_session_id, visible: watch.visible_session_id };
  return [
    "",
    (watch.runaway_drops > 0 ? style.red : style.bold)(oneLine(`watch ${watch.watch_id}  (${state})`)),
    ...fieldLines({ target, send_to, condition, generation, ...sessions }, style),
    ...Object.entries(facts).flatMap(([name, fact]) => (fact ? wrap(String(fact), style.width, `  ${name}: `) : [])),
    ...(watch.deliveries ?? []).flatMap((delivery) => deliveryLines(delivery, style)),
  ];
}

export function renderWatches(result: Watches, style: Style): string[] {
  const { watches, filtered } = result;
  if (!watches) return [`watches are ${notRecorded(result.runtime)}`];
  const none = filtered ? `no watch matches ${oneLine(filtered)}` : "no watches recorded";
  return [
    ...fileHeading(result.session_id, "jobs", result.jobs_path ?? "", style),
    ...(watches.length > 0 ? watches.flatMap((watch) => watchLines(watch, style)) : [none]),
    ...failureLines(result, style),
    ...coverageLines(result.coverage, style),
  ];
}
