import type { Finding } from "../../core/finding.js";
import { describeEntries, describeWaste } from "../../terminal/finding.js";
import { plural } from "../../util/format.js";
import { codeSpan, plainText } from "../../util/markdown.js";
import { closingNotes } from "./footer.js";
import { withoutCommands } from "./github.js";
import type { Diagnosis } from "./run.js";

/** A comment on GitHub holds 65,536 characters. */
const FINDINGS_SHOWN = 30;

/** Text that GitHub also leaves alone: a zero-width space keeps it from making a mention or a link. */
const inert = (text: string): string =>
  plainText(text)
    .replace(/[_~&$]/g, "\\$&")
    .replace(/[@#](?=\w)|:(?=\/\/)|www(?=\.)/gi, "$&\u200b");

const code = (text: string): string => codeSpan(text.replace(/\s+/g, " "));

/** A finding's sentences. What they put between backticks stays code, and the rest is text. */
const prose = (text: string): string =>
  text
    .split("`")
    .map((part, index) => (index % 2 === 1 ? code(part) : inert(part)))
    .join("");

function section(finding: Finding): string[] {
  const { severity, title, description, nextAction, evidence, waste, runtime, remedy, quotes = [] } = finding;
  const [place] = evidence.places;
  const entries = place?.lastTurn ? `, ${describeEntries(place)}` : "";
  const others =
    evidence.sessionRefs.length > 1 ? `, and ${plural(evidence.sessionRefs.length - 1, "other session")}` : "";
  const fields = {
    Where: place ? code(place.sessionRef) + entries + others : `the settings of ${runtime}`,
    Evidence: prose(description),
    Quoted: quotes.map(({ of, text }) => `${of} ${code(text)}`).join(", "),
    Cost: inert(describeWaste(waste)),
    Next: prose(nextAction),
    Remedy: remedy && `${inert(remedy.target)}: ${code(remedy.text)}`,
    See: code(evidence.doctorCommand),
  };
  return [
    `### ${severity.toUpperCase()}: ${prose(title)}`,
    "",
    ...Object.entries(fields).flatMap(([label, text]) => (text ? `- **${label}:** ${text}` : [])),
    "",
  ];
}

/** For a job summary or a comment on a pull request. */
export function renderMarkdown(diagnosis: Diagnosis): string[] {
  const { findings, totals, baseline } = diagnosis;
  const found =
    findings.length > 0 ? plural(findings.length, "problem") : `no ${baseline.hidden ? "new " : ""}problems`;
  const unshown = findings.length - FINDINGS_SHOWN;
  return [
    `## agent-doctor: ${totals.sessions + findings.length === 0 ? "no sessions to diagnose" : `${found} in ${plural(totals.sessions, "session")}`}`,
    "",
    ...findings.slice(0, FINDINGS_SHOWN).flatMap(section),
    ...(unshown > 0
      ? [`${plural(unshown, "more finding is", "more findings are")} not shown; \`--json\` lists them.`, ""]
      : []),
    inert(closingNotes(diagnosis)),
  ].map(withoutCommands);
}
