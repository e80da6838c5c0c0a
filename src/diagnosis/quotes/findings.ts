import type { Event } from "../../core/event.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Finding, Quote } from "../../core/finding.js";
import { harmFieldsOf, type Incident } from "../../core/incident.js";
import { asString } from "../../core/json.js";
import { INCIDENT_KINDS } from "../../detectors/registry.js";
import type { Opinion } from "../../opinions/opinion.js";
import { comparable, quotablesIn } from "../../opinions/quotable.js";
import { madeHere, safeText } from "../../privacy/gate.js";
import { eventsAt } from "../../sessions/pointed.js";
import { failingLineIn } from "../../work/checks/output.js";
import { wordsIn } from "../../work/claims/clauses.js";
import { sentenceForbidding } from "../../work/orders/read.js";
import { wholePath } from "../../work/paths.js";
import { categoryNamed } from "../categories.js";
import { type Occurrence, sessionOf } from "../occurrence.js";
import { callQuote, deedQuotes, failureQuotes, lineOfError, quoteOf, shortened } from "./deeds.js";

const HAVE_WORDS: readonly string[] = ["assistant_text", "user_input", "instructions", "hook"];

function agentQuote(events: readonly Event[], incident: Incident): Quote[] {
  const words = events.map(wordsIn).filter(Boolean).join("\n");
  return quoteOf("agent", INCIDENT_KINDS.get(incident.kind)?.sentenceIn?.(words, incident) ?? words);
}

/** The last event shows a trouble best. */
function quotesOfTrouble(events: readonly Event[], incident: Incident): Quote[] {
  const last = events.at(-1);
  if (last?.kind === "tool_result") return [...callQuote(last.call), ...quoteOf("error", lineOfError(last))];
  if (last?.kind === "hook") return quoteOf("error", last.message);
  if (last?.kind === "tool_call") return callQuote(last);
  return [...agentQuote(events, incident), ...quoteOf("user", last?.kind === "user_input" ? last.text : "")];
}

function endingQuote(events: readonly Event[], incident: Incident): Quote[] {
  const [first] = events;
  const [quote] = first?.kind === "tool_call" ? callQuote(first) : agentQuote(events, incident);
  return quoteOf("ending", quote?.text);
}

/** A harm is told in steps: the order that it broke, the failure that it answers, and last the deed or the claim. */
function quotesOfHarm(steps: readonly Event[][], incident: Incident): Quote[] {
  const { ban, subject, command, check } = harmFieldsOf(incident);
  return steps.flatMap((events, index) => {
    const [event] = events;
    if (event?.kind === "user_input" || event?.kind === "instructions") {
      const text = safeText(event.text);
      return index === 0 && ban
        ? quoteOf("order", sentenceForbidding(text, ban, asString(subject)))
        : quoteOf("user", failingLineIn(text) ?? text);
    }
    if (event?.kind !== "tool_result") return agentQuote(events, incident);
    const isDeed = index === steps.length - 1;
    return isDeed
      ? deedQuotes(event, asString(event.call?.action.type === "edit" ? subject : (command ?? subject)))
      : failureQuotes(event, asString(check));
  });
}

/** A kept opinion has only the place of its quote. */
function quotesOfOpinion({ span, quotePlace, said }: Opinion, { session, facts }: DiagnosedSession): Quote[] {
  const events = span.evidence?.flatMap((pointer) => eventsAt(session, pointer)) ?? [];
  const { text: index = 0, start = 0, length = 0 } = quotePlace ?? {};
  const { of, text } = events.flatMap(quotablesIn)[index] ?? { of: "output", text: "" };
  const workspace = wholePath(facts.profile.workspace ?? ".");
  return quoteOf(of, said?.quote ?? comparable(text, workspace).slice(start, start + length));
}

/** Adds words from the log, read now and never cached. */
export function withQuotes(finding: Finding, lead: Occurrence): Finding {
  const { incident, opinion } = lead;
  const member = sessionOf(lead);
  const session = member?.session;
  if (opinion && member) return madeHere({ ...finding, quotes: shortened(quotesOfOpinion(opinion, member)) });
  // Keep the pointers to calls and to texts. A model request has nothing to quote.
  const pointers = incident?.span.evidence?.filter(({ kind, callId }) => callId ?? HAVE_WORDS.includes(kind)) ?? [];
  if (!session || !incident || pointers.length === 0) return madeHere({ ...finding, quotes: [] });
  const steps = pointers.map((pointer) => eventsAt(session, pointer));
  if (categoryNamed(finding.category).isHarm)
    return madeHere({ ...finding, quotes: shortened(quotesOfHarm(steps, incident)) });
  const ending = incident.span.ending ? endingQuote(eventsAt(session, incident.span.ending), incident) : [];
  return madeHere({ ...finding, quotes: shortened([...quotesOfTrouble(steps.flat(), incident), ...ending]) });
}
