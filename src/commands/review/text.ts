import type { Finding } from "../../core/finding.js";
import type { FileRow, LookAt } from "../../review/rows.js";
import { changeMark, checksByKind, filesByRole } from "../../review/words.js";
import { coverageLines } from "../../terminal/coverage.js";
import { fieldOf, labelOf, paintSeverity, quoteLines } from "../../terminal/finding.js";
import { clip, clipStart, displayWidth, oneLine, spaced, wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { formatCount } from "../../util/format.js";
import { describeRejected, opinionNotes } from "./opinion/words.js";
import type { Review } from "./result.js";
import {
  closingNotes,
  itemsIn,
  judgedBesides,
  lookAtTitle,
  otherSessionIn,
  placeIn,
  seriousHarmsIn,
  verdictOf,
} from "./words.js";

const SCREEN_LINES = 50;
/** Further harms head the things to look at. */
const HARMS_IN_FULL = 3;
const ROOM_FOR_MORE = " and 999 more".length;

function harmLines(review: Review, finding: Finding, style: Style): string[] {
  const { severity, title, description, nextAction, evidence, occurrences } = finding;
  const [place] = evidence.places;
  const where = [
    place?.lastTurn && placeIn(review, { ref: place.sessionRef, entry: place.lastTurn }),
    occurrences > 1 && `${occurrences} times`,
  ];
  return [
    ...wrap(
      `${style.bold(title)} ${style.dim(`(${where.filter(Boolean).join(", ")})`)}`,
      style.width,
      `${paintSeverity(severity, style)}  `,
    ),
    ...fieldOf("Evidence", description, style),
    ...quoteLines(finding, style, { inOneLine: true }),
    ...fieldOf("Next", nextAction, style),
  ];
}

function itemLines(review: Review, item: LookAt, withQuotes: boolean, style: Style): string[] {
  const { summary, times, entry, quotes = [] } = item;
  const other = otherSessionIn(review, item.ref);
  const notes = [times > 1 && `${times} times`, other && `in ${other}`].filter(Boolean).join(", ");
  const quoted = (withQuotes ? quotes : []).filter(({ of }, at) => quotes[at - 1]?.of !== of);
  const marks: Record<string, string> = { removed: "-", added: "+", command: "$" };
  return [
    ...fieldOf(`entry ${entry}`, notes ? `${summary.slice(0, -1)} (${notes}).` : summary, style),
    ...quoted.map(
      ({ of, text }) =>
        labelOf("", style) +
        style.dim(clip(`${marks[of] ?? ">"} ${text}`, style.width - displayWidth(labelOf("", style)))),
    ),
  ];
}

/** As many as fit one line. */
function filesLine(name: string, files: readonly FileRow[], style: Style): string {
  const label = labelOf(name, style);
  const room = style.width - displayWidth(label) - (files.length > 1 ? ROOM_FOR_MORE : 0);
  const names = files
    .toSorted((a, b) => b.edits - a.edits)
    .map((file) => clipStart(oneLine(file.path) + changeMark(file), room));
  let shown = 1;
  while (shown < names.length && displayWidth(names.slice(0, shown + 1).join(", ")) <= room) shown++;
  return (
    label +
    names.slice(0, shown).join(", ") +
    (shown < names.length ? ` and ${formatCount(names.length - shown)} more` : "")
  );
}

/** A model's words are shown only once, so none of its findings is cut short. */
function opinionLines(review: Review, findings: readonly Finding[], style: Style): string[] {
  const notes = opinionNotes(review);
  if (notes.length === 0) return [];
  return spaced([
    [
      style.bold("Second opinion"),
      ...wrap(notes.join(" "), style.width, "  "),
      ...(review.rejected ?? []).flatMap((one) => fieldOf("Rejected", describeRejected(one), style)),
    ],
    ...findings.map((finding) => harmLines(review, finding, style)),
  ]);
}

/** The items are quoted from the top, for as long as the screen has room. */
export function renderReview(review: Review, style: Style): string[] {
  const { files, sessions, coverage } = review;
  const harms = seriousHarmsIn(review).slice(0, HARMS_IN_FULL);
  const verdict = wrap(verdictOf(review), style.width).map(style.bold);
  if (sessions.length === 0) return [...verdict, ...coverageLines(coverage, style)];
  const ofModel = judgedBesides(review, harms);
  const items = itemsIn(review, [...harms, ...ofModel]);
  const heading = (title: string, lines: string[]): string[] => (lines.length > 0 ? [style.bold(title), ...lines] : []);
  const page = (quoted: number): string[] =>
    spaced([
      verdict,
      ...harms.map((finding) => harmLines(review, finding, style)),
      opinionLines(review, ofModel, style),
      heading(
        lookAtTitle(review),
        items.flatMap((item, index) => itemLines(review, item, index < quoted, style)),
      ),
      files.length === 0
        ? [style.bold("No file is shown as changed.")]
        : heading(
            `Files changed: ${formatCount(files.length)}`,
            filesByRole(review.files).map(([name, ofRole]) => filesLine(name, ofRole, style)),
          ),
      heading(
        "Last checks",
        checksByKind(review.checks, (check) => placeIn(review, check)).flatMap(([name, sentence]) =>
          fieldOf(name, sentence, style),
        ),
      ),
      [...wrap(closingNotes(review).join(" "), style.width).map(style.dim), ...coverageLines(coverage, style)],
    ]);
  let quoted = items.length;
  while (quoted > 0 && page(quoted).length > SCREEN_LINES) quoted--;
  return page(quoted);
}
