import type { FileRow, LookAt } from "../../review/rows.js";
import { changeMark, checksByKind, filesByRole } from "../../review/words.js";
import { coverageLines } from "../../terminal/coverage.js";
import { spaced } from "../../terminal/layout.js";
import { code, findingSection, inert, prose, quotedIn, withoutCommands } from "../../terminal/markdown.js";
import { createStyle } from "../../terminal/style.js";
import { formatCount, plural } from "../../util/format.js";
import { describeRejected, opinionNotes } from "./opinion/words.js";
import type { Review } from "./result.js";
import { closingNotes, itemsIn, judgedBesides, lookAtTitle, placeIn, seriousHarmsIn, verdictOf } from "./words.js";

/** A comment on GitHub holds 65,536 characters. */
const HARMS_SHOWN = 20;
const FILES_SHOWN = 20;

function item(review: Review, one: LookAt, index: number): string {
  const notes = [placeIn(review, one), one.times > 1 && `${one.times} times`].filter(Boolean).join(", ");
  return `${index + 1}. ${prose(one.summary)} (${inert(notes)}) ${quotedIn(one.quotes)}`.trimEnd();
}

function fileList(files: readonly FileRow[]): string {
  const names = files.slice(0, FILES_SHOWN).map((file) => code(file.path) + changeMark(file));
  return names.join(", ") + (files.length > FILES_SHOWN ? ` and ${formatCount(files.length - FILES_SHOWN)} more` : "");
}

const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? [`### ${title}`, "", ...lines] : []);

/** For the description of a pull request, or a comment on one. */
export function renderMarkdown(review: Review): string[] {
  const harms = seriousHarmsIn(review);
  const ofModel = judgedBesides(review, harms);
  const items = itemsIn(review, [...harms, ...ofModel]);
  const unshown = Math.max(0, harms.length - HARMS_SHOWN) + Math.max(0, ofModel.length - HARMS_SHOWN);
  const gaps = coverageLines(review.coverage, createStyle({ color: false, width: Infinity, home: "" }));
  return spaced([
    ["## agent-doctor review", "", inert(verdictOf(review))],
    ...harms.slice(0, HARMS_SHOWN).map(findingSection),
    unshown > 0 ? [`${plural(unshown, "more finding is", "more findings are")} not shown; \`--json\` lists them.`] : [],
    section("Second opinion", [
      ...opinionNotes(review).map(prose),
      ...(review.rejected ?? []).map((one) => `- Rejected: ${inert(describeRejected(one))}`),
    ]),
    ...ofModel.slice(0, HARMS_SHOWN).map(findingSection),
    section(
      lookAtTitle(review),
      items.map((one, index) => item(review, one, index)),
    ),
    section(
      "Files changed",
      filesByRole(review.files).map(([name, files]) => `- **${name}:** ${fileList(files)}`),
    ),
    section(
      "Last checks",
      review.sessions.length === 0
        ? []
        : checksByKind(review.checks, (check) => placeIn(review, check)).map(
            ([name, sentence]) => `- **${name}:** ${prose(sentence)}`,
          ),
    ),
    [[...closingNotes(review).map(prose), ...gaps.map(inert)].join(" ")],
  ]).map(withoutCommands);
}
