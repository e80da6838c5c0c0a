import { formatCount, formatMoney, formatTokens, plural } from "../../../util/format.js";
import type { Lane, SessionDetail } from "../data.js";
import { accountSection } from "./account.js";
import { claimsSection } from "./claims.js";
import { button, type Child, el, section, table } from "./dom.js";
import { findingCard } from "./findings.js";
import {
  badge,
  cleanVerdict,
  durationTile,
  factsOf,
  heading,
  orUnknown,
  spendTile,
  sum,
  UNKNOWN,
  wasteTile,
} from "./parts.js";
import { Timeline } from "./timeline.js";

const MAX_INDENT = 8;

function summary({ findings, lanes, waste }: SessionDetail, partial: boolean): Child {
  const [worst] = findings;
  const [main] = lanes;
  if (!main) return null;
  const more = findings.length > 1 ? `, and ${plural(findings.length - 1, "more finding")}` : "";
  const total = (count: (lane: Lane) => number): number => sum(lanes.map(count));
  const declined = total(({ marks }) => marks.filter(([kind]) => kind === "declined").length);
  const outcomes = `${formatCount(total(({ toolErrors }) => toolErrors))} failed${declined > 0 ? `, ${formatCount(declined)} declined` : ""}`;
  return heading(worst ? worst.title + more : cleanVerdict(partial), worst?.severity ?? "supported", factsOf(main), [
    durationTile(main),
    ["Tool calls", formatCount(total(({ toolCalls }) => toolCalls)), outcomes],
    spendTile(lanes),
    wasteTile(waste, findings.length > 0),
  ]);
}

function treeRow(lane: Lane, reveal: () => void): Child[] {
  const name = el("span", lane.depth > 0 ? "branch" : "", button(lane.name, reveal, "link"));
  name.style.marginLeft = `${Math.min(MAX_INDENT, Math.max(0, lane.depth - 1)) * 18}px`;
  return [
    name,
    el("code", {}, lane.id),
    lane.model ?? UNKNOWN,
    lane.lastTurn ? badge(lane.lastTurn) : UNKNOWN,
    formatCount(lane.toolCalls),
    formatCount(lane.toolErrors),
    orUnknown(lane.tokens, formatTokens),
    orUnknown(lane.usd, formatMoney),
  ];
}

export function sessionView(session: SessionDetail, partial: boolean): Child[] {
  const { findings, lanes } = session;
  const timeline = new Timeline(session);
  const columns = ["Agent", "Session", "Model", "Last turn", ">Calls", ">Errors", ">Tokens", ">Cost"];
  const tree = lanes.map((lane, index) => treeRow(lane, () => timeline.revealLane(index)));
  return [
    summary(session, partial),
    findings.length > 0 && section("Findings", ...findings.map((finding) => findingCard(finding, lanes, timeline))),
    timeline.element,
    accountSection(session, timeline),
    lanes.length > 1 && section("Delegates", table(columns, tree)),
    claimsSection(session, timeline),
  ];
}
