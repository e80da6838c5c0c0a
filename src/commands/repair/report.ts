import { plainText } from "../../util/markdown.js";
import type { TrialStep } from "./trial.js";

export interface Review {
  kind: "prose" | "code";
  source: string;
  /** `agrees` is null where there was no vote. */
  candidates: { path: string; chosen: boolean; agrees: boolean | null }[];
  files: { path: string; change: "added" | "changed" | "removed" }[];
  steps: TrialStep[];
  /** What the checks cannot show, for the reviewer to weigh. */
  cautions: string[];
}

const indented = (text: string): string => text.replace(/^/gm, "    ");

/** The page that goes with a patch. */
export function reportOf({ kind, source, candidates, files, steps, cautions }: Review): string {
  const roleOf = ({ chosen, agrees }: Review["candidates"][number]): string =>
    chosen ? "chosen" : agrees === null ? "not used" : agrees ? "agrees" : "differs";
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [`## ${heading}`, lines.join("\n")] : [];
  return `${[
    `# A proposed change to agent-doctor's ${kind}`,
    `Nothing has been applied. Read change.patch, and if you accept it, run \`git apply\` on it in ${plainText(source)}.`,
    ...section(
      "Files",
      files.map(({ path, change }) => `- ${plainText(path)}: ${change}`),
    ),
    ...section(
      "Candidates",
      candidates.map((candidate) => `- ${plainText(candidate.path)}: ${roleOf(candidate)}`),
    ),
    ...section(
      "To weigh",
      cautions.map((caution) => `- ${plainText(caution)}`),
    ),
    ...steps.flatMap(({ command, output }) => section(`\`${command}\` passed in a scratch copy`, [indented(output)])),
  ].join("\n\n")}\n`;
}
