import type { ReadOptions } from "../../core/agent.js";
import { collectorOf, sinkFor } from "../../core/collector.js";
import type { Coverage, Topic } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import { UsageError } from "../../core/errors.js";
import type { Event } from "../../core/event.js";
import type { Health } from "../../core/facts.js";
import { healthFold } from "../../figures/health.js";
import { inspectSession, type SessionHeader } from "../../sessions/inspect.js";
import { PAGE_ENTRIES, pageFrom, stepsAt } from "../../story/pages.js";
import type { StoryStep } from "../../story/step.js";
import { storyTeller } from "../../story/tell.js";
import { type Entry, type EntryRange, entryCollector } from "./entries.js";

const DEFAULT_TEXT_MAX = 200;
const EVERY_ENTRY = { from: 1, to: Infinity };

export interface TranscriptOptions {
  selector: string;
  /** `last:N`, `start:N`, `A-B` or `N`. */
  range?: string;
  /** In bytes. Infinity for the whole text. */
  textMax?: number;
}

/** The keys are those of the Go tools, which call an entry a turn. */
export interface Transcript extends SessionHeader {
  result_tool: string | null;
  turns_total: number;
  turns_rendered: number;
  elided: number;
  turns: Entry[];
  coverage: Coverage;
}

export interface Story extends SessionHeader {
  entries_total: number;
  steps: StoryStep[];
  /** The `--range` of the next page, or null on the last. */
  next_range: string | null;
  coverage: Coverage;
}

export interface ToolCount extends SessionHeader {
  tool: string;
  calls: number;
  /** Made by code cells, and not by the model itself. */
  nested_calls: number;
  mentions_assistant_text: number;
  coverage: Coverage;
}

/** A figure that the agent does not record is null. */
export interface TranscriptHealth
  extends SessionHeader,
    Pick<
      Health,
      "tool_calls" | "tool_errors" | "longest_identical_run" | "truncation_warnings" | "assistant_fabrications"
    > {
  steering: Health["steering"] | null;
  jobs: { by_terminal_reason: Health["jobs"]["by_terminal_reason"] | null; zero_output_terminal: number | null };
  stale_notifications: number | null;
  user_corrections: number | null;
  coverage: Coverage;
}

const CONVERSATION: ReadOptions = { conversationOnly: true };

function parseRange(range: string | undefined): EntryRange {
  const [, last, start, from, to, single] =
    /^(?:last:(\d+)|start:(\d+)|(\d*)-(\d*)|(\d+))$/.exec(range?.trim() ?? "") ?? [];
  if (Number(last) > 0) return { last: Number(last) };
  if (start) return { from: Number(start), to: Infinity };
  const span = { from: Number(from), to: Number(to) || Infinity };
  if (from !== undefined && span.from <= span.to) return span;
  if (range === undefined) return EVERY_ENTRY;
  if (Number(single) > 0) return { from: Number(single), to: Number(single) };
  throw new UsageError(`--range takes last:N, start:N, A-B or N, counting from 1, not "${range}"`);
}

export async function transcript(env: Environment, options: TranscriptOptions): Promise<Transcript> {
  const collector = entryCollector(parseRange(options.range), options.textMax ?? DEFAULT_TEXT_MAX);
  const { session, subject, inspection, read } = await inspectSession(options.selector, env);
  const coverage = read(collector.sink, CONVERSATION);
  const { total, entries } = collector.finish();
  return {
    ...subject,
    result_tool: inspection?.resultTool(session) ?? null,
    turns_total: total,
    turns_rendered: entries.length,
    elided: total - entries.length,
    turns: entries,
    coverage,
  };
}

/** A session in brief, a page at a time. */
export async function story(env: Environment, options: TranscriptOptions): Promise<Story> {
  const range = parseRange(options.range);
  const { subject, read } = await inspectSession(options.selector, env);
  let entries = 0;
  if ("last" in range) read((event) => (entries += Number(event.kind === "entry")), CONVERSATION);
  const { from: start, to } = "last" in range ? { from: entries - range.last + 1, to: Infinity } : range;
  const [from, isWhole] = [Math.max(1, start), options.textMax === Infinity];
  const teller = storyTeller({ from, to: isWhole ? to : Math.min(to, from + PAGE_ENTRIES.most) }, options.textMax);
  const coverage = read(teller.sink, CONVERSATION);
  const { drafts, entries: total } = teller.finish();
  const last = Math.min(to, total);
  const page = isWhole ? { to: last, steps: stepsAt(drafts, 1) } : pageFrom(drafts, from, last);
  const rest = to === Infinity ? `start:${page.to + 1}` : `${page.to + 1}-${to}`;
  return { ...subject, entries_total: total, steps: page.steps, next_range: page.to < last ? rest : null, coverage };
}

/** Counts the calls of a tool and, apart from them, the mentions of its name in the assistant's text. */
export async function countTool(env: Environment, options: { selector: string; tool: string }): Promise<ToolCount> {
  const { tool } = options;
  const { subject, read } = await inspectSession(options.selector, env);
  const counts = { calls: 0, nested_calls: 0, mentions_assistant_text: 0 };
  function count(event: Event): void {
    if (event.kind === "tool_call" && event.name === tool) counts[event.nested ? "nested_calls" : "calls"]++;
    if (event.kind === "assistant_text" && !event.viaTool)
      counts.mentions_assistant_text += event.text.split(tool).length - 1;
  }
  const coverage = read(count, CONVERSATION);
  return { ...subject, tool, ...counts, coverage };
}

export async function transcriptHealth(env: Environment, options: { selector: string }): Promise<TranscriptHealth> {
  const { subject, read } = await inspectSession(options.selector, env);
  const fold = collectorOf(healthFold);
  const coverage = read(sinkFor([fold]), { withoutAttempts: true });
  const health = fold.finish();
  const ifRecorded = <Figure>(topic: Topic, figure: Figure): Figure | null =>
    coverage.not_recorded.includes(topic) ? null : figure;
  return {
    ...subject,
    ...health,
    steering: ifRecorded("steering", health.steering),
    jobs: {
      by_terminal_reason: ifRecorded("jobs", health.jobs.by_terminal_reason),
      zero_output_terminal: ifRecorded("job_output", health.jobs.zero_output_terminal),
    },
    stale_notifications: ifRecorded("result_tool", health.stale_notifications),
    user_corrections: ifRecorded("result_tool", health.user_corrections),
    coverage,
  };
}
