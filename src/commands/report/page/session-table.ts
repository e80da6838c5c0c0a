import { formatCount, formatDuration, formatMoney, formatTokens, plural } from "../../../util/format.js";
import type { FleetReport } from "../data.js";
import { button, type Child, el, fill, section } from "./dom.js";
import { dateTime, orUnknown, UNKNOWN } from "./parts.js";

const PAGE_ROWS = 25;

type Line = FleetReport["sessions"][number];
type Column = [heading: string, key: keyof Line, format?: (value: number) => string];

const COLUMNS: readonly Column[] = [
  ["Session", "id"],
  ["Findings", "findings", formatCount],
  ["Agent", "agent"],
  ["Model", "model"],
  ["Workspace", "workspace"],
  ["Started", "startedAt", dateTime],
  ["Time", "durationMs", formatDuration],
  ["Errors", "toolErrors", formatCount],
  ["Tokens", "tokens", formatTokens],
  ["Cost", "usd", formatMoney],
];

function cell(line: Line, [, key, format]: Column): Child {
  const value = line[key];
  if (format && typeof value !== "string")
    return el("td", key === "findings" && value ? "figure alarm" : "figure", orUnknown(value, format));
  const text = String(value ?? UNKNOWN);
  if (key === "id") return el("td", { title: line.ref }, el("code", "clipped id", text));
  return el("td", { title: text }, el("span", "clipped", text));
}

/** Sorts and filters all sessions, and shows a page of them. */
export class SessionTable {
  readonly element: HTMLElement;
  readonly #report: FleetReport;
  readonly #search = el("input", {
    type: "search",
    placeholder: "Filter by id, agent, model or workspace",
    "aria-label": "Filter",
  });
  readonly #cause = el("select", { "aria-label": "Cause" });
  readonly #headings = COLUMNS.map(([heading, key, format]) =>
    el(
      "th",
      format ? "figure" : "",
      button(heading, () => this.#sortBy(key, format !== undefined)),
    ),
  );
  readonly #body = el("tbody");
  readonly #status = el("span", { class: "muted", role: "status" });
  readonly #previous = button("Previous", () => this.#show(this.#page - 1));
  readonly #next = button("Next", () => this.#show(this.#page + 1));
  #key: keyof Line = "findings";
  #descending = true;
  #page = 0;

  constructor(report: FleetReport) {
    this.#report = report;
    const causes = report.causes.map(({ title }, index) => el("option", { value: String(index) }, title));
    fill(this.#cause, [el("option", { value: "all" }, "All sessions"), ...causes]);
    for (const control of [this.#search, this.#cause]) control.addEventListener("input", () => this.#show(0));
    const grid = el("table", {}, el("thead", {}, el("tr", {}, ...this.#headings)), this.#body);
    this.element = section(
      "Sessions",
      el("div", "toolbar filters", this.#search, this.#cause),
      el("div", { class: "card scroll", tabindex: "0" }, grid),
      el("div", "toolbar", this.#status, el("div", "controls", this.#previous, this.#next)),
    );
    this.#show(0);
  }

  showCause(index: number): void {
    this.#cause.value = String(index);
    this.#search.value = "";
    this.#show(0);
    this.element.scrollIntoView();
    this.#cause.focus({ preventScroll: true });
  }

  #sortBy(key: keyof Line, isFigure: boolean): void {
    this.#descending = key === this.#key ? !this.#descending : isFigure;
    this.#key = key;
    this.#show(0);
  }

  #matching(): Line[] {
    const { sessions, causes } = this.#report;
    const words = this.#search.value.toLowerCase().split(/\s+/);
    const ofCause = causes[Number(this.#cause.value)]?.sessions.flatMap((index) => sessions[index] ?? []);
    const lines = (ofCause ?? sessions).filter(({ ref, id, agent, version, model, workspace }) => {
      const text = [ref, id, agent, version, model, workspace].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    });
    // What is not recorded comes last either way.
    return lines.sort(({ [this.#key]: a }, { [this.#key]: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return (Number(a > b) - Number(a < b)) * (this.#descending ? -1 : 1);
    });
  }

  #show(page: number): void {
    const lines = this.#matching();
    const first = page * PAGE_ROWS;
    const shown = lines.slice(first, first + PAGE_ROWS);
    this.#page = page;
    fill(
      this.#body,
      shown.map((line) => el("tr", {}, ...COLUMNS.map((column) => cell(line, column)))),
    );
    this.#headings.forEach((heading, index) => {
      const order = this.#descending ? "descending" : "ascending";
      heading.setAttribute("aria-sort", COLUMNS[index]?.[1] === this.#key ? order : "none");
    });
    const range = `${formatCount(first + 1)}–${formatCount(first + shown.length)}`;
    this.#status.textContent =
      lines.length > 0 ? `${range} of ${plural(lines.length, "session")}` : "No session matches";
    this.#previous.disabled = page === 0;
    this.#next.disabled = first + PAGE_ROWS >= lines.length;
  }
}
