import type { Finding } from "../core/finding.js";
import { INCIDENT_KINDS } from "../detectors/registry.js";
import { madeHere, shortLine } from "../privacy/gate.js";
import { excerptOf } from "../sessions/excerpt.js";
import { type Occurrence, sessionOf } from "./occurrence.js";
import { remedyOf, type WordingContext } from "./wording.js";

const LONGEST_QUOTE = 200;

/** Adds words from the log, read now and never cached. With the exact command at hand, a remedy can name it. */
export function withQuotes(finding: Finding, lead: Occurrence, context: WordingContext): Finding {
  const { incident } = lead;
  const member = sessionOf(lead);
  const quote = incident && INCIDENT_KINDS.get(incident.kind)?.quote;
  if (!member || !incident || !quote || incident.span.lastEntry === 0) return madeHere({ ...finding, quotes: [] });
  const quotes = quote(
    excerptOf(member.session, incident.shownAt ?? incident.parts?.at(-1) ?? incident.span),
    incident,
  );
  const command = quotes.find(({ of }) => of === "command")?.text;
  return madeHere({
    ...finding,
    quotes: quotes.map(({ of, text }) => ({ of, text: shortLine(text, LONGEST_QUOTE) })),
    remedy: remedyOf(lead, context, command),
  });
}
