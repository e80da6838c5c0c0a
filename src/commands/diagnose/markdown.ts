import { findingSection, inert, withoutCommands } from "../../terminal/markdown.js";
import { plural } from "../../util/format.js";
import { allUnreadable, closingNotes } from "./footer.js";
import type { Diagnosis } from "./run.js";

/** A comment on GitHub holds 65,536 characters. */
const FINDINGS_SHOWN = 30;

/** For a job summary or a comment on a pull request. */
export function renderMarkdown(diagnosis: Diagnosis): string[] {
  const { findings, totals, baseline } = diagnosis;
  const found =
    findings.length > 0 ? plural(findings.length, "problem") : `no ${baseline.hidden ? "new " : ""}problems`;
  const sessions = `${allUnreadable(diagnosis).length > 0 ? "what could be read of " : ""}${plural(totals.sessions, "session")}`;
  const unshown = findings.length - FINDINGS_SHOWN;
  return [
    `## agent-doctor: ${totals.sessions + findings.length === 0 ? "no sessions to diagnose" : `${found} in ${sessions}`}`,
    "",
    ...findings.slice(0, FINDINGS_SHOWN).flatMap((finding) => [...findingSection(finding), ""]),
    ...(unshown > 0
      ? [`${plural(unshown, "more finding is", "more findings are")} not shown; \`--json\` lists them.`, ""]
      : []),
    inert(closingNotes(diagnosis)),
  ].map(withoutCommands);
}
