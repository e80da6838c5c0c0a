import { formatCount, formatMoney, formatTokens, plural } from "../../../util/format.js";
import type { Lane } from "../data.js";
import { button, type Child, el, section, table, tableRow } from "./dom.js";
import { badge, orUnknown, UNKNOWN } from "./parts.js";
import type { Timeline } from "./timeline.js";

const MAX_INDENT = 8;
const COLUMNS = ["Agent", "Outcome", "Session", "Model", ">Calls", ">Errors", ">Tokens", ">Cost"];

function row(
  name: Child,
  depth: number,
  { id, outcome }: Pick<Lane, "id" | "outcome">,
  rest: readonly string[],
): HTMLElement {
  const branch = el("span", depth > 0 ? "branch" : "", name);
  branch.style.marginLeft = `${Math.min(MAX_INDENT, Math.max(0, depth - 1)) * 18}px`;
  return tableRow(COLUMNS, [branch, outcome ? badge(outcome) : UNKNOWN, el("code", {}, id), ...rest]);
}

export function delegatesSection(lanes: readonly Lane[], timeline: Timeline): Child {
  const missing = lanes.flatMap((lane) => lane.missing).length;
  if (lanes.length + missing === 1) return null;
  const rows = lanes.flatMap((lane, index) => [
    row(
      button(lane.name, () => timeline.revealLane(index), "link"),
      lane.depth,
      lane,
      [
        lane.model ?? UNKNOWN,
        formatCount(lane.toolCalls),
        formatCount(lane.toolErrors),
        orUnknown(lane.tokens, formatTokens),
        orUnknown(lane.usd, formatMoney),
      ],
    ),
    ...lane.missing.map((one) => row("Its log is missing", lane.depth + 1, one, Array(5).fill(UNKNOWN))),
  ]);
  const note = `No log was found for ${plural(missing, "delegate")}, whose calls, tokens and changes are in no figure of this page.`;
  return section("Delegates", table(COLUMNS, el("tbody", {}, ...rows)), missing > 0 && el("p", "muted", note));
}
