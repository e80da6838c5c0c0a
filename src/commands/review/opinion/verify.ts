import type { Event, Position } from "../../../core/event.js";
import { pointTo } from "../../../core/place.js";
import type { Opinion } from "../../../opinions/opinion.js";
import { comparable, quotablesIn } from "../../../opinions/quotable.js";
import type { Task } from "../../../opinions/task.js";
import { shortLine } from "../../../privacy/gate.js";
import { readUntil } from "../../../sessions/read.js";
import { linesOf, type StoryStep, TEXTS } from "../../../story/step.js";
import type { Rejected } from "../result.js";
import type { Claimed } from "./answer-file.js";
import type { Packet } from "./packet.js";

/** Holds an answer to the log. A finding stays only if its category is known and its quote stands in its entries. */

/** A shorter quote stands nearly anywhere, so it counts only as the whole of a command or a message. */
const SHORTEST_QUOTE = 8;
const LONGEST = { why: 600, quote: 200, category: 60 };

type Range = { from: number; to: number };

interface Search {
  claimed: Claimed;
  first: number;
  last: number;
  quote: string;
  start?: Position;
  found?: Pick<Opinion, "quoteEntry" | "quotePlace"> & { event?: Event };
}

const positionIn = (text: string, quote: string): number =>
  quote.length >= SHORTEST_QUOTE ? text.indexOf(quote) : text === quote && quote !== "" ? 0 : -1;

/** The story shows a result under the entry of its call. */
function isWithin({ first, last }: Search, event: Event): boolean {
  const entries = [event.at.entry, event.kind === "tool_result" ? event.call?.at.entry : undefined];
  return entries.some((entry) => entry !== undefined && Math.max(1, entry) >= first && entry <= last);
}

function searchLog({ session, workspace }: Packet, searches: readonly Search[]): void {
  readUntil(session, (event) => {
    const within = searches.filter((search) => isWithin(search, event));
    for (const search of within) search.start ??= event.at;
    const open = within.filter(({ found }) => !found);
    for (const [index, { text }] of open.length > 0 ? quotablesIn(event).entries() : []) {
      const shown = comparable(text, workspace);
      for (const search of open) {
        const start = positionIn(shown, search.quote);
        const quotePlace = { text: index, start, length: search.quote.length };
        if (start >= 0) search.found ??= { quoteEntry: Math.max(1, pointTo(event).entry), quotePlace, event };
      }
    }
    return searches.every(({ found }) => found);
  });
}

/** The story joins and cuts texts, so a quote may stand only there. Its labels alone prove nothing, but a pause does. */
function searchStory({ parts, workspace }: Packet, { first, last, quote }: Search): Search["found"] {
  const holdsQuote = (step: StoryStep): boolean => {
    if (step.entry < first || step.entry > last || !comparable(linesOf(step).join(" "), workspace).includes(quote))
      return false;
    const texts = [step.text, ...TEXTS.map((key) => step[key])].flatMap((text) =>
      text ? comparable(text, workspace) : [],
    );
    return (
      step.kind === "pause" || texts.some((text) => text.includes(quote.slice(-SHORTEST_QUOTE)) || quote.includes(text))
    );
  };
  const step = quote.length < SHORTEST_QUOTE ? undefined : parts.flatMap(({ steps }) => steps).find(holdsQuote);
  return step && { quoteEntry: step.entry };
}

function faultOf(
  { claimed, first, last, quote, found }: Search,
  task: Task,
  parts: readonly Range[],
): string | undefined {
  const [from, to] = [parts[0]?.from ?? 1, parts.at(-1)?.to ?? 0];
  if (!task.categories.has(claimed.category)) return "its category is unknown";
  if (first > last) return "its first entry lies after its last";
  if (first < 1 || last < from || last > to) return `its entries lie outside those that were judged, ${from} to ${to}`;
  if (found) return undefined;
  return quote.length < SHORTEST_QUOTE
    ? "its quote is too short to check"
    : "its quote does not stand in those entries";
}

function opinionOf({ claimed, first, last, quote, start, found }: Search, { categories }: Task): Opinion[] {
  const wording = categories.get(claimed.category);
  if (!wording || !found) return [];
  const { event, ...place } = found;
  const span = { firstEntry: first, lastEntry: last, offset: start?.offset ?? 0, time: start?.time ?? null };
  return [
    {
      category: claimed.category,
      severity: /^\s?major\s?$/i.test(claimed.weight ?? "major") ? "medium" : "low",
      ...wording,
      span: { ...span, evidence: event && [pointTo(event)] },
      ...place,
      said: { why: shortLine(claimed.why, LONGEST.why), quote: shortLine(quote, LONGEST.quote) },
    },
  ];
}

/** `parts` are the entries that the answer is about. */
export function verify(
  answer: readonly Claimed[],
  packet: Packet,
  parts: readonly Range[],
  task: Task,
): { opinions: Opinion[]; rejected: Rejected[] } {
  const searches = answer.map((claimed): Search => {
    const [first = 0, last = first] = claimed.entries;
    return { claimed, first, last, quote: comparable(claimed.quote, packet.workspace) };
  });
  if (searches.length > 0) searchLog(packet, searches);
  const opinions: Opinion[] = [];
  const rejected: Rejected[] = [];
  for (const search of searches) {
    search.found ??= searchStory(packet, search);
    const reason = faultOf(search, task, parts);
    const { claimed, first, last, quote } = search;
    if (reason === undefined) opinions.push(...opinionOf(search, task));
    else
      rejected.push({
        ref: packet.session.ref,
        category: shortLine(claimed.category, LONGEST.category),
        entries: [first, last],
        reason,
        why: shortLine(claimed.why, LONGEST.why),
        quote: shortLine(quote, LONGEST.quote),
      });
  }
  return { opinions, rejected };
}
