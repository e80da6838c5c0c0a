import { severityRank } from "../../../core/finding.js";
import { formatCount, formatDuration, formatTokens, plural } from "../../../util/format.js";
import type { FleetLine } from "../data.js";
import { recallNumbers, remember, viewLink } from "./address.js";
import { button, type Child, el, fill, section } from "./dom.js";
import type { Filter } from "./filter.js";
import { costText, knownUsd } from "./money.js";
import { badge, dateTime, orUnknown, shortId, UNKNOWN } from "./parts.js";
import { cellsOf, rateOf } from "./rates.js";
import { type Order, Sorter } from "./sorter.js";

const PAGE_ROWS = 25;

type Row = FleetLine & { projectName: string; turns: number; troubles: number };

interface Column extends Order<Row> {
  cell(line: Row): Child;
}

function figures(heading: string, value: (line: Row) => number | null, format: (value: number) => string): Column {
  return { heading, value, cell: (line) => orUnknown(value(line), format), isFigure: true };
}

function words(heading: string, value: (line: Row) => string | null): Column {
  return {
    heading,
    value,
    cell: (line) => el("span", { class: "clipped", title: value(line) ?? "" }, value(line) ?? UNKNOWN),
  };
}

const SEVERITY: Column = {
  heading: "Severity",
  value: ({ severity }) => (severity ? severityRank(severity) : -1),
  cell: ({ severity }) => (severity ? badge(severity) : UNKNOWN),
  isFigure: true,
};

const COLUMNS: readonly Column[] = [
  {
    heading: "Session",
    value: ({ title, id }) => title ?? id,
    cell: (line) =>
      viewLink({ session: line.ref }, el("span", { class: "clipped", title: line.ref }, line.title ?? shortId(line))),
  },
  SEVERITY,
  {
    heading: "Project",
    value: ({ projectName }) => projectName,
    cell: ({ projectName, workspace }) => el("span", { title: workspace ?? "" }, projectName),
  },
  figures("Troubles", ({ troubles }) => troubles, formatCount),
  figures("Turns", ({ turns }) => turns, formatCount),
  figures("Waste", ({ wastedTokens }) => wastedTokens, formatTokens),
  words("Agent", ({ agent }) => agent),
  words("Model", ({ model }) => model),
  figures("Started", ({ startedAt }) => startedAt, dateTime),
  figures("Time", ({ durationMs }) => durationMs, formatDuration),
  figures("Errors", ({ toolErrors }) => toolErrors, formatCount),
  figures("Tokens", ({ tokens }) => tokens, formatTokens),
  { heading: "Cost", value: knownUsd, cell: (line) => costText(line) || UNKNOWN, isFigure: true },
];

function rowOf(line: Row, sortedBy: Order<Row>): HTMLElement {
  const cell = (column: Column): HTMLElement => {
    const classes = [column.isFigure && "figure", column === sortedBy && "sorted"].filter(Boolean).join(" ");
    return el("td", { class: classes, "data-heading": column.heading }, column.cell(line));
  };
  const row = el("tr", {}, ...COLUMNS.map(cell));
  row.addEventListener("click", ({ target }) => {
    const isOnLink = target instanceof Element && target.closest("a");
    if (!isOnLink && getSelection()?.isCollapsed !== false) row.querySelector("a")?.click();
  });
  return row;
}

/** Sorts the sessions that match, and shows a page of them. Its whole state is in the address. */
export class SessionTable {
  readonly element: HTMLElement;
  readonly #filter: Filter;
  readonly #sorter = new Sorter<Row>("sort", "Sort the sessions", SEVERITY, COLUMNS, () => this.#showPage(0));
  readonly #headings = COLUMNS.map((column) => el("th", column.isFigure ? "figure" : "", this.#sorter.heading(column)));
  readonly #body = el("tbody");
  readonly #status = el("span", { class: "muted", role: "status" });
  readonly #previous = button("Previous", () => this.#turn(-1));
  readonly #next = button("Next", () => this.#turn(1));
  #page = 0;

  constructor(filter: Filter, note: string) {
    this.#filter = filter;
    const grid = el("table", {}, el("thead", {}, el("tr", {}, ...this.#headings)), this.#body);
    this.element = section(
      "Sessions",
      this.#sorter.menu,
      el("div", { class: "card scroll", tabindex: "0" }, grid),
      el("div", "toolbar pager", this.#status, el("div", "controls", this.#previous, this.#next)),
      el("p", "muted", note),
    );
    filter.follow(() => this.#showPage(recallNumbers("page")[0] ?? 0));
  }

  #turn(by: number): void {
    this.#showPage(this.#page + by);
    if (this.#body.getBoundingClientRect().top < 0) this.element.scrollIntoView();
  }

  #showPage(page: number): void {
    const { lines, projectName, isSet } = this.#filter;
    const rows = lines.map(
      (line): Row => ({ ...line, ...rateOf(cellsOf([line])), projectName: projectName(line.project) }),
    );
    const sorted = this.#sorter.sorted(rows.sort((a, b) => (b.wastedTokens ?? 0) - (a.wastedTokens ?? 0)));
    this.#page = Math.max(0, Math.min(Math.floor(page), Math.ceil(rows.length / PAGE_ROWS) - 1));
    remember({ page: this.#page || null });
    const first = this.#page * PAGE_ROWS;
    const shown = sorted.slice(first, first + PAGE_ROWS);
    fill(
      this.#body,
      shown.map((line) => rowOf(line, this.#sorter.order)),
    );
    for (const [index, column] of COLUMNS.entries())
      this.#headings[index]?.setAttribute("aria-sort", this.#sorter.directionOf(column));
    const range = `${formatCount(first + 1)}–${formatCount(first + shown.length)}`;
    this.#status.textContent =
      rows.length > 0
        ? `${range} of ${isSet ? plural(rows.length, "match", "matches") : plural(rows.length, "session")}`
        : "No session matches";
    this.#previous.disabled = first === 0;
    this.#next.disabled = first + PAGE_ROWS >= rows.length;
  }
}
