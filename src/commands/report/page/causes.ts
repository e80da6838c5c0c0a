import { sumWaste } from "../../../core/cost.js";
import { headlineOf, severityRank } from "../../../core/finding.js";
import { severeShareOf } from "../../../util/cause-words.js";
import { formatCount, formatTimes, formatTokens, plural } from "../../../util/format.js";
import type { CauseLine, Example, FleetReport } from "../data.js";
import { viewLink } from "./address.js";
import { causeIn } from "./cause-parts.js";
import { button, type Child, el, fill, section } from "./dom.js";
import type { Filter } from "./filter.js";
import { findingId } from "./findings.js";
import { fillSome, isOpen, setOpen } from "./lists.js";
import { knownUsd } from "./money.js";
import { badge, explanation, lostTimeText, moneyText, shortId, sum, UNKNOWN } from "./parts.js";
import { projectList } from "./projects.js";
import { type Order, Sorter } from "./sorter.js";

const CAUSES_SHOWN = 10;
const SESSIONS_SHOWN = 8;

/** `rank` is the cause's index in the digest. */
type Row = CauseLine & { rank: number };
/** What a row and the total have in common. */
type Sums = Pick<CauseLine, "times" | "waste"> & { sessions?: number };
type Figure = Order<Row> & { text(sums: Sums): string };

const figure = (heading: string, value: Figure["value"], text: Figure["text"]): Figure => ({
  heading,
  value,
  text,
  isFigure: true,
});

const RANK: Order<Row> = { heading: "Priority", value: ({ rank }) => rank };
const SEVERITY: Order<Row> = { heading: "Severity", value: ({ severity }) => severityRank(severity), isFigure: true };
const FIGURES = [
  figure(
    "Times",
    ({ times }) => times,
    ({ times }) => formatCount(times),
  ),
  figure(
    "Sessions",
    ({ sessions }) => sessions,
    ({ sessions }) => (sessions ? formatCount(sessions) : ""),
  ),
  figure(
    "Time lost",
    ({ waste }) => waste.wallMs,
    ({ waste }) => lostTimeText(waste),
  ),
  figure(
    "Tokens",
    ({ waste }) => waste.tokens,
    ({ waste }) => (waste.tokens ? formatTokens(waste.tokens) : ""),
  ),
  figure(
    "Cost",
    ({ waste }) => knownUsd(waste),
    ({ waste }) => moneyText(waste) || (waste.tokens ? "no known price" : ""),
  ),
];
const ORDERS = [SEVERITY, RANK, ...FIGURES];

const figuresOf = (sums: Sums): HTMLElement[] =>
  FIGURES.map(({ heading, text }) =>
    el("span", { class: text(sums) ? "figure" : "figure muted none", "data-heading": heading }, text(sums) || UNKNOWN),
  );

function exampleBlock(example: Example, name: string, { sessions }: FleetReport): HTMLElement {
  const lines = example.sessions.flatMap((index) => sessions[index] ?? []);
  const links = el("span", "places");
  const at = findingId(example.signature);
  const more = fillSome(links, lines, (line) => viewLink({ session: line.ref, at }, line.title ?? shortId(line)), {
    name,
    shown: SESSIONS_SHOWN,
    label: (rest) => `Show ${plural(rest, "more session")}`,
  });
  return el(
    "div",
    "example",
    ...explanation(example),
    lines.length > 0 && el("p", "places", el("span", "muted", "Open:"), links, more),
  );
}

/** Findings of one cause often have the same advice and remedy, which are then given once. */
function withoutRepeats(example: Example, index: number, all: readonly Example[]): Example {
  const isRepeated = (key: "nextAction" | "remedy"): boolean =>
    all.slice(0, index).some((earlier) => JSON.stringify(earlier[key]) === JSON.stringify(example[key]));
  return {
    ...example,
    ...(isRepeated("nextAction") && { nextAction: "" }),
    ...(isRepeated("remedy") && { remedy: undefined }),
  };
}

function bodyOf({ rank, examples, findings, rows }: Row, report: FleetReport, filter: Filter): HTMLElement[] {
  const listSessions = (): void => {
    filter.choose("cause", rank);
    document.getElementById("sessions")?.scrollIntoView();
  };
  const rest =
    findings > examples.length && `The worst ${formatCount(examples.length)} of ${plural(findings, "finding")}.`;
  return [
    ...examples.map(withoutRepeats).map((example, index) => exampleBlock(example, `cause${rank}.${index}`, report)),
    el(
      "p",
      "places example",
      rows.length > 0 && button("List its sessions", listSessions, "link"),
      rest && el("span", "muted", rest),
    ),
  ];
}

function severityNote(cause: Row): string {
  if (cause.times_at_severity === 0) return `${cause.severity} only in other sessions`;
  const share = severeShareOf(cause);
  return share && `${share} of ${formatTimes(cause.times)}`;
}

function whereAndWhen(cause: Row, filter: Filter): string {
  const { workspaces, sessions, trend, last_seen, remedied } = cause;
  const projects = projectList(workspaces, filter.projectName);
  const state = remedied ? "remedied" : trend;
  return [
    severityNote(cause),
    sessions > 0 ? projects : "in the settings",
    last_seen && `last on ${last_seen.slice(0, 10)}`,
    state,
  ]
    .filter(Boolean)
    .join(" · ");
}

function causeRow(cause: Row, report: FleetReport, filter: Filter): HTMLElement {
  const name = `cause${cause.rank}`;
  const words = el("span", {}, el("strong", {}, headlineOf(cause)), el("small", "muted", whereAndWhen(cause, filter)));
  const summary = el("summary", "cause-row", badge(cause.severity), words, ...figuresOf(cause));
  const details = el("details", { class: "cause", id: name }, summary);
  // There may be hundreds of causes, so a body is built only when its cause is opened.
  const addBody = (): void => {
    if (details.children.length === 1) details.append(...bodyOf(cause, report, filter));
  };
  summary.addEventListener("click", () => {
    addBody();
    setOpen(name, !details.open);
  });
  details.open = isOpen(name);
  if (details.open) addBody();
  return details;
}

function notes({ causes, gone }: FleetReport, listed: number, isNarrowed: boolean): Child[] {
  const findings = plural(sum(causes.map((cause) => cause.findings)), "finding");
  const scope = isNarrowed
    ? `${formatCount(listed)} of the ${plural(causes.length, "cause")} came in the sessions that match. The figures cover only those sessions.`
    : `These are the causes that diagnose lists, and they hold its ${findings}. A subagent counts as a session here.`;
  return [
    el(
      "p",
      "muted",
      `${scope} Times include a cause's milder findings and ongoing costs, which are not troubles. A dash means that nothing was measured.`,
    ),
    gone.headlines.length > 0 &&
      el("p", "muted", `Gone since ${gone.since?.slice(0, 10)}: ${gone.headlines.join("; ")}.`),
  ];
}

export function causesSection(report: FleetReport, filter: Filter): HTMLElement {
  const all = report.causes.map((cause, rank): Row => ({ ...cause, rank }));
  const sorter = new Sorter("causes", "Sort the causes", RANK, ORDERS, () => show());
  const headings = ORDERS.map((order) =>
    el("span", FIGURES.some((one) => one === order) ? "figure" : "", sorter.heading(order)),
  );
  const [list, below] = [el("div", "rows"), el("div", "stack")];
  const foot = el("div", "cause-row total");
  function show(): void {
    const isNarrowed = filter.rows.size < report.sessions.length;
    const causes = sorter.sorted(isNarrowed ? all.flatMap((cause) => causeIn(cause, filter.rows, report) ?? []) : all);
    const total = {
      times: sum(causes.map(({ times }) => times)),
      waste: isNarrowed ? sumWaste(causes.map(({ waste }) => waste)) : report.waste,
    };
    fill(foot, [el("span"), el("strong", {}, `Total of ${plural(causes.length, "cause")}`), ...figuresOf(total)]);
    // No cause that needs action is left for "more", unless the reader has chosen the order.
    const serious =
      sorter.order === RANK ? causes.findLastIndex(({ severity, remedied }) => severity !== "low" && !remedied) + 1 : 0;
    const more = fillSome(list, causes, (cause) => causeRow(cause, report, filter), {
      name: "causes",
      shown: Math.max(CAUSES_SHOWN, serious),
      label: (rest) => `Show ${plural(rest, "more cause")}`,
    });
    for (const [index, order] of ORDERS.entries())
      headings[index]?.setAttribute("data-sort", sorter.directionOf(order));
    fill(below, [more, ...notes(report, causes.length, isNarrowed)]);
  }
  filter.follow(show);
  return section(
    "Causes",
    sorter.menu,
    el("div", "card rows", el("div", "cause-row headings", ...headings), list, foot),
    below,
  );
}
