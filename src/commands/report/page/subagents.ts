import { formatCount, formatTokens, plural } from "../../../util/format.js";
import type { Lane } from "../data.js";
import { button, type Child, el, section, table, tableRow } from "./dom.js";
import { fillSome } from "./lists.js";
import { costText } from "./money.js";
import { badge, orUnknown, UNKNOWN } from "./parts.js";
import type { Timeline } from "./timeline.js";

const MAX_INDENT = 8;
const MISSING_SHOWN = 3;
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

export function subagentsSection(lanes: readonly Lane[], timeline: Timeline): Child {
  const missing = lanes.flatMap(({ name, missing }) => missing.map((one) => ({ ...one, parent: name })));
  if (lanes.length + missing.length === 1) return null;
  const rows = lanes.map((lane, index) =>
    row(
      button(lane.name, () => timeline.revealLane(index), "link"),
      lane.depth,
      lane,
      [
        lane.model ?? UNKNOWN,
        formatCount(lane.toolCalls),
        formatCount(lane.toolErrors),
        orUnknown(lane.tokens, formatTokens),
        costText(lane) || UNKNOWN,
      ],
    ),
  );
  const unread = missing.map((one) => row(`No log (from ${one.parent})`, 0, one, []));
  const body = el("tbody");
  const more = fillSome(body, [...rows, ...unread], (one) => one, {
    name: "subagents",
    shown: rows.length + MISSING_SHOWN,
    label: (rest) => `Show ${formatCount(rest)} more without a log`,
  });
  const note = `No log was found for ${plural(missing.length, "subagent")}, whose calls, tokens and changes are in no figure of this page.`;
  return section("Subagents", table(COLUMNS, body), more, missing.length > 0 && el("p", "muted", note));
}
