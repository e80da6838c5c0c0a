import type { Finding } from "../../../core/finding.js";
import { REASON_WORDS } from "../../../detectors/claims/claim.js";
import { formatCount, formatDuration, formatMoney, formatTokens, plural } from "../../../util/format.js";
import type { ClaimLine, Lane, SessionReport } from "../data.js";
import { button, type Child, el, section, table } from "./dom.js";
import {
  badge,
  cleanVerdict,
  dateTime,
  explanation,
  heading,
  orUnknown,
  spendTile,
  sum,
  UNKNOWN,
  wasteText,
  wasteTile,
} from "./parts.js";
import { Timeline } from "./timeline.js";

const PLACES_SHOWN = 8;
const MAX_INDENT = 8;

type Link = (ref: string, first: number | null, last: number | null) => Child;

function summary(report: SessionReport): HTMLElement {
  const { findings, lanes, waste } = report;
  const [worst] = findings;
  const [main] = lanes;
  const more = findings.length > 1 ? `, and ${plural(findings.length - 1, "more finding")}` : "";
  const total = (count: (lane: Lane) => number): string => formatCount(sum(lanes.map(count)));
  const agent = [main?.agent, main?.version].filter(Boolean).join(" ");
  const started = main?.startedAt ? `from ${dateTime(main.startedAt)} UTC` : "not recorded";
  return heading(
    worst ? worst.title + more : cleanVerdict(report),
    worst?.severity ?? "supported",
    [agent, main?.model ?? null, main?.workspace ?? null, main?.id ?? null],
    [
      ["Duration", orUnknown(main?.durationMs ?? null, formatDuration), started],
      ["Tool calls", total(({ toolCalls }) => toolCalls), `${total(({ toolErrors }) => toolErrors)} with an error`],
      spendTile(lanes),
      wasteTile(waste, findings.length > 0),
    ],
  );
}

function findingCard(finding: Finding, timeline: Timeline, link: Link): HTMLElement {
  const { places } = finding.evidence;
  const [first] = places;
  const reveal = (): void => timeline.reveal(first?.sessionRef ?? "", first?.firstTurn, first?.lastTurn);
  const cost = [finding.occurrences > 1 && `${formatCount(finding.occurrences)} times`, wasteText(finding.waste)];
  const links = places.slice(0, PLACES_SHOWN).map((place) => link(place.sessionRef, place.firstTurn, place.lastTurn));
  const card = el(
    "article",
    "card finding",
    el(
      "header",
      {},
      badge(finding.severity),
      el("h3", {}, finding.title),
      el("span", "muted", cost.filter(Boolean).join(" · ")),
    ),
    ...explanation(finding),
    el("p", "places", el("span", "muted", "On the timeline:"), ...links),
  );
  card.addEventListener("click", ({ target }) => {
    const isForSomethingElse = target instanceof Element && target.closest("button, code");
    if (!isForSomethingElse && getSelection()?.isCollapsed !== false) reveal();
  });
  return card;
}

function treeRow(lane: Lane, timeline: Timeline): Child[] {
  const name = el(
    "span",
    lane.depth > 0 ? "branch" : "",
    button(lane.name, () => timeline.reveal(lane.ref), "link"),
  );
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

function claimCard({ claim, verdict, reason, at, evidence }: ClaimLine, link: Link): HTMLElement {
  return el(
    "li",
    "claim",
    badge(verdict),
    el("div", {}, el("p", {}, `Said that ${claim}`), link(at.ref, at.turn, at.turn)),
    el("div", {}, el("p", {}, REASON_WORDS[reason]), evidence && link(evidence.ref, evidence.turn, evidence.turn)),
  );
}

export function sessionView(report: SessionReport): Child[] {
  const { findings, lanes, claims } = report;
  const timeline = new Timeline(report);
  const link: Link = (ref, first, last) => {
    const entries = first === null ? "whole session" : first === last ? `entry ${first}` : `entries ${first}–${last}`;
    const lane = lanes.find((one) => one.ref === ref);
    if (!lane) return el("span", "muted", `${ref}, ${entries}`);
    return button(`${lane.name}, ${entries}`, () => timeline.reveal(ref, first, last), "link");
  };
  const columns = ["Agent", "Session", "Model", "Last turn", ">Calls", ">Errors", ">Tokens", ">Cost"];
  return [
    summary(report),
    findings.length > 0 && section("Findings", ...findings.map((finding) => findingCard(finding, timeline, link))),
    timeline.element,
    lanes.length > 1 &&
      section(
        "Delegates",
        table(
          columns,
          lanes.map((lane) => treeRow(lane, timeline)),
        ),
      ),
    section(
      "Claims",
      claims.length > 0
        ? el("ul", "card rows", ...claims.map((claim) => claimCard(claim, link)))
        : el("p", "muted", "No claim about tests, builds, files, commits or pushes was recognised."),
    ),
  ];
}
