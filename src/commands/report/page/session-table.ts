import { headlineOf, severityRank } from "../../../core/finding.js";
import { formatCount, formatDuration, formatMoney, formatTokens, plural } from "../../../util/format.js";
import type { FleetLine, FleetReport } from "../data.js";
import { recall, recallNumbers, remember, startStep, viewLink } from "./address.js";
import { button, type Child, el, fill, section } from "./dom.js";
import { badge, dateTime, orUnknown, shortId, UNKNOWN } from "./parts.js";

const PAGE_ROWS = 25;

interface Column {
  heading: string;
  /** Null comes last in either order. */
  value(line: FleetLine): number | string | null;
  cell(line: FleetLine): Child;
  /** A column of figures is first sorted from the largest. */
  isFigure?: boolean;
}

function figures(
  heading: string,
  value: (line: FleetLine) => number | null,
  format: (value: number) => string,
): Column {
  return { heading, value, cell: (line) => orUnknown(value(line), format), isFigure: true };
}

function words(heading: string, value: (line: FleetLine) => string | null): Column {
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
  figures("Findings", ({ findings }) => findings, formatCount),
  figures("Waste", ({ wastedTokens }) => wastedTokens, formatTokens),
  words("Agent", ({ agent }) => agent),
  words("Model", ({ model }) => model),
  words("Workspace", ({ workspace }) => workspace),
  figures("Started", ({ startedAt }) => startedAt, dateTime),
  figures("Time", ({ durationMs }) => durationMs, formatDuration),
  figures("Errors", ({ toolErrors }) => toolErrors, formatCount),
  figures("Tokens", ({ tokens }) => tokens, formatTokens),
  figures("Cost", ({ usd }) => usd, formatMoney),
];

function rowOf(line: FleetLine): HTMLElement {
  const cell = ({ heading, isFigure, cell: content }: Column): HTMLElement =>
    el("td", { class: isFigure ? "figure" : "", "data-heading": heading }, content(line));
  const row = el("tr", {}, ...COLUMNS.map(cell));
  row.addEventListener("click", ({ target }) => {
    const isOnLink = target instanceof Element && target.closest("a");
    if (!isOnLink && getSelection()?.isCollapsed !== false) row.querySelector("a")?.click();
  });
  return row;
}

function sorting(): { column: Column; descending: boolean } {
  const column = COLUMNS.find(({ heading }) => heading === recall("sort")) ?? SEVERITY;
  return { column, descending: Boolean(column.isFigure) !== (recall("reverse") === "1") };
}

function matching({ sessions, causes }: FleetReport): FleetLine[] {
  const wanted = recall("filter").toLowerCase().split(/\s+/);
  const [cause = -1] = recallNumbers("cause");
  const ofCause = causes[cause]?.sessions.flatMap((index) => sessions[index] ?? []);
  const lines = (ofCause ?? sessions).filter(({ ref, id, title, agent, version, model, workspace }) => {
    const text = [ref, id, title, agent, version, model, workspace].join(" ").toLowerCase();
    return (recall("agent") || agent) === agent && wanted.every((word) => text.includes(word));
  });
  const { column, descending } = sorting();
  return lines.sort((one, other) => {
    const [a, b] = [column.value(one), column.value(other)];
    if (a === b) return (other.wastedTokens ?? 0) - (one.wastedTokens ?? 0);
    if (a === null || b === null) return a === null ? 1 : -1;
    return a > b === descending ? -1 : 1;
  });
}

/** Sorts and filters all sessions, and shows a page of them. Its whole state is in the address. */
export class SessionTable {
  readonly element: HTMLElement;
  readonly #report: FleetReport;
  /** By their keys in the address. */
  readonly #controls: Record<string, HTMLInputElement | HTMLSelectElement>;
  readonly #headings = COLUMNS.map((column) =>
    el(
      "th",
      column.isFigure ? "figure" : "",
      button(column.heading, () => this.#sortBy(column)),
    ),
  );
  readonly #body = el("tbody");
  readonly #status = el("span", { class: "muted", role: "status" });
  readonly #previous = button("Previous", () => this.#turn(-1));
  readonly #next = button("Next", () => this.#turn(1));
  #page = 0;

  constructor(report: FleetReport, note: string) {
    const select = (label: string, unset: string, options: [value: string, text: string][]): HTMLSelectElement =>
      el(
        "select",
        { "aria-label": label },
        el("option", { value: "" }, unset),
        ...options.map(([value, text]) => el("option", { value }, text)),
      );
    const agents = [...new Set(report.sessions.map(({ agent }) => agent))].sort();
    const others = COLUMNS.filter((column) => column !== SEVERITY);
    this.#report = report;
    this.#controls = {
      filter: el("input", { type: "search", placeholder: "Filter by id, model or workspace", "aria-label": "Filter" }),
      agent: select(
        "Agent",
        "All agents",
        agents.map((agent) => [agent, agent]),
      ),
      sort: select(
        "Sort",
        "By severity",
        others.map(({ heading }) => [heading, `By ${heading.toLowerCase()}`]),
      ),
      cause: select(
        "Cause",
        "All sessions",
        report.causes.map((cause, index) => [String(index), `${headlineOf(cause)} (${cause.severity})`]),
      ),
    };
    for (const [key, control] of Object.entries(this.#controls))
      control.addEventListener("input", () =>
        this.#change({ [key]: control.value, ...(key === "sort" && { reverse: null }) }),
      );
    const grid = el("table", {}, el("thead", {}, el("tr", {}, ...this.#headings)), this.#body);
    this.element = section(
      "Sessions",
      el("div", "toolbar filters", ...Object.values(this.#controls)),
      el("div", { class: "card scroll", tabindex: "0" }, grid),
      el("div", "toolbar pager", this.#status, el("div", "controls", this.#previous, this.#next)),
      el("p", "muted", note),
    );
    this.#show();
  }

  showCause(cause: number): void {
    startStep();
    this.#change({ cause, filter: null, agent: null });
    this.element.scrollIntoView();
    this.#controls.cause?.focus({ preventScroll: true });
  }

  #sortBy(column: Column): void {
    const reverse = column === sorting().column && recall("reverse") !== "1";
    this.#change({ sort: column === SEVERITY ? null : column.heading, reverse: reverse ? 1 : null });
  }

  #turn(by: number): void {
    this.#change({ page: this.#page + by || null });
    if (this.#body.getBoundingClientRect().top < 0) this.element.scrollIntoView();
  }

  #change(changes: Parameters<typeof remember>[0]): void {
    remember({ page: null, ...changes });
    this.#show();
  }

  #show(): void {
    const lines = matching(this.#report);
    const [page = 0] = recallNumbers("page");
    this.#page = Math.max(0, Math.min(Math.floor(page), Math.ceil(lines.length / PAGE_ROWS) - 1));
    const first = this.#page * PAGE_ROWS;
    const shown = lines.slice(first, first + PAGE_ROWS);
    const { column, descending } = sorting();
    fill(this.#body, shown.map(rowOf));
    for (const [key, control] of Object.entries(this.#controls)) control.value = recall(key);
    this.#headings.forEach((heading, index) => {
      heading.setAttribute("aria-sort", COLUMNS[index] !== column ? "none" : descending ? "descending" : "ascending");
    });
    const range = `${formatCount(first + 1)}–${formatCount(first + shown.length)}`;
    this.#status.textContent =
      lines.length > 0 ? `${range} of ${plural(lines.length, "session")}` : "No session matches";
    this.#previous.disabled = first === 0;
    this.#next.disabled = first + PAGE_ROWS >= lines.length;
  }
}
