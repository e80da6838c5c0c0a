import type { Finding, Quote } from "../core/finding.js";
import type { Prescription } from "../core/remedy.js";
import { plural } from "../util/format.js";
import { codeSpan, plainText } from "../util/markdown.js";
import { describeEffect } from "../util/remedy-words.js";
import { describeEntries, describeWaste } from "./finding.js";

/** Markdown for a job summary or a pull request, in which text from a log stays text. */

/** A runner obeys `::name::` at the start of a line, where no log text is put, and `##[name]` anywhere in one. */
export const withoutCommands = (line: string): string => line.replaceAll("##[", "## [");

/** Text that GitHub also leaves alone: a zero-width space keeps it from making a mention or a link. */
export const inert = (text: string): string =>
  plainText(text)
    .replace(/[_~&$]/g, "\\$&")
    .replace(/[@#](?=\w)|:(?=\/\/)|www(?=\.)/gi, "$&\u200b");

export const code = (text: string): string => codeSpan(text.replace(/\s+/g, " "));

/** A finding's sentences. What they put between backticks stays code, and the rest is text. */
export const prose = (text: string): string =>
  text
    .split("`")
    .map((part, index) => (index % 2 === 1 ? code(part) : inert(part)))
    .join("");

export const quotedIn = (quotes: readonly Quote[] = []): string =>
  quotes.map(({ of, text }) => `${of} ${code(text)}`).join(", ");

const prescribed = ({ target, text }: Prescription): string => `${inert(target)}: ${code(text)}`;

export function findingSection(finding: Finding): string[] {
  const { severity, title, description, nextAction, evidence, waste, runtime, remedy, quotes } = finding;
  const [place] = evidence.places;
  const entries = place?.lastTurn ? `, ${describeEntries(place)}` : "";
  const others =
    evidence.sessionRefs.length > 1 ? `, and ${plural(evidence.sessionRefs.length - 1, "other session")}` : "";
  const fields = {
    Where: place ? code(place.sessionRef) + entries + others : `the settings of ${runtime}`,
    Evidence: prose(description),
    Quoted: quotedIn(quotes),
    Cost: inert(describeWaste(waste)),
    Next: prose(nextAction),
    Remedy: remedy && (remedy.effect ? inert(describeEffect(remedy, remedy.effect)) : prescribed(remedy)),
    "Step up": remedy?.next && prescribed(remedy.next),
    See: code(evidence.doctorCommand),
  };
  return [
    `### ${severity.toUpperCase()}: ${prose(title)}`,
    "",
    ...Object.entries(fields).flatMap(([label, text]) => (text ? `- **${label}:** ${text}` : [])),
  ];
}
