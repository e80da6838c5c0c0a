import type { Event, ToolCall, ToolResult } from "../core/event.js";
import type { Finding, Quote } from "../core/finding.js";
import type { Incident } from "../core/incident.js";
import { INCIDENT_KINDS } from "../detectors/registry.js";
import { madeHere, safeText, shortLine } from "../privacy/gate.js";
import { eventsAt } from "../sessions/pointed.js";
import { causeIn } from "../work/causes.js";
import { errorLine } from "../work/errors.js";
import { hasFailed } from "../work/failure.js";
import { callSubject } from "../work/names.js";
import { type Occurrence, sessionOf } from "./occurrence.js";
import { remedyOf, type WordingContext } from "./wording.js";

const LONGEST_QUOTE = 200;
const HAVE_WORDS: readonly string[] = ["assistant_text", "user_input"];
const SAYS_TIMEOUT = /timed out|timeout/i;

const quoteOf = (of: Quote["of"], text: string | undefined): Quote[] => (text?.trim() ? [{ of, text }] : []);

function callQuote(call: ToolCall | null): Quote[] {
  if (call?.action.type === "shell") return quoteOf("command", call.action.command);
  return call ? quoteOf("call", callSubject(call)) : [];
}

/** The output is redacted whole first: a line by itself may not show that it is part of a secret. */
function lineOfError(result: ToolResult): string | undefined {
  const text = safeText(result.text).replace(/<\/?(?:tool_use_)?error>/g, "");
  const lines = text.split("\n").filter((line) => line.trim() && !/^Exit code -?\d{1,9}$/.test(line));
  const known = causeIn(text)?.cause;
  if (!known && !hasFailed(result) && !result.isError) return undefined;
  const shows = (line: string): boolean =>
    result.outcome === "timeout" ? SAYS_TIMEOUT.test(line) : known !== undefined && causeIn(line)?.cause === known;
  return lines.findLast(shows) ?? errorLine(text) ?? lines.at(-1);
}

function quotesOf(events: readonly Event[], incident: Incident): Quote[] {
  const words = events.flatMap((event) => (event.kind === "assistant_text" ? event.text : [])).join("\n");
  const sentence = INCIDENT_KINDS.get(incident.kind)?.sentenceIn?.(words, incident);
  const last = events.at(-1);
  if (last?.kind === "tool_result") return [...callQuote(last.call), ...quoteOf("error", lineOfError(last))];
  if (last?.kind === "tool_call") return callQuote(last);
  return [...quoteOf("agent", sentence ?? words), ...quoteOf("user", last?.kind === "user_input" ? last.text : "")];
}

/** Adds words from the log, read now and never cached. With the exact command at hand, a remedy can name it. */
export function withQuotes(finding: Finding, lead: Occurrence, context: WordingContext): Finding {
  const { incident } = lead;
  const session = sessionOf(lead)?.session;
  // A request or a hook has no words of its own.
  const pointers = incident?.span.evidence?.filter(({ kind, callId }) => callId ?? HAVE_WORDS.includes(kind)) ?? [];
  if (!session || !incident || pointers.length === 0) return madeHere({ ...finding, quotes: [] });
  const quotes = quotesOf(
    pointers.flatMap((pointer) => eventsAt(session, pointer)),
    incident,
  );
  const command = quotes.find(({ of }) => of === "command")?.text;
  return madeHere({
    ...finding,
    quotes: quotes.map(({ of, text }) => ({ of, text: shortLine(text, LONGEST_QUOTE) })),
    remedy: remedyOf(lead, context, command),
  });
}
