import type { AppliedRemedy } from "../../core/remedy.js";
import { clip, displayWidth, oneLine } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { plural } from "../../util/format.js";
import { describeRates, VERDICT_WORDS } from "../../util/remedy-words.js";

const MOST_SHOWN = 3;
const SHORTEST_TITLE = 12;

function lineOf({ title, subject, effect }: AppliedRemedy, style: Style): string {
  const outcome = `: ${VERDICT_WORDS[effect.verdict]} (${describeRates(effect)})`;
  const room = Math.max(SHORTEST_TITLE, style.width - displayWidth(outcome) - 2);
  const paint = { worked: style.green, ineffective: style.yellow, too_early: style.dim }[effect.verdict];
  return paint(clip(`  ${clip(oneLine(subject ? `${title} (${subject})` : title), room)}${outcome}`, style.width));
}

/** The digest's account of the remedies that are in place. */
export function appliedLines(remedies: readonly AppliedRemedy[], style: Style): string[] {
  if (remedies.length === 0) return [];
  const shown = remedies.slice(0, MOST_SHOWN);
  const more = remedies.length > shown.length ? " (fix --remedies has them all)" : "";
  return [
    `${plural(remedies.length, "remedy", "remedies")} in place${more}:`,
    ...shown.map((one) => lineOf(one, style)),
  ];
}
