import { headlineOf } from "../../../core/finding.js";
import { groupBy } from "../../../util/collections.js";
import type { CauseLine, FleetLine, FleetReport, Work } from "../data.js";
import { type Changes, recall, recallNumbers, remember, startStep } from "./address.js";
import { button, el, select } from "./dom.js";
import { NOT_RECORDED, projectList, projectNames } from "./projects.js";

const NO_FILTER = { filter: null, project: null, agent: null, model: null, cause: null };

const modelOf = ([, model]: Work): string => model ?? NOT_RECORDED;
const modelsOf = ({ work, model }: FleetLine): string[] =>
  work.length > 0 ? work.map(modelOf) : [model ?? NOT_RECORDED];

const optionsOf = (values: readonly string[], nameOf: (value: string) => string = String): [string, string][] =>
  [...new Set(values)]
    .map((value): [string, string] => [value, nameOf(value)])
    .sort(([, a], [, b]) => a.localeCompare(b));

/** Causes that read the same are told apart by their projects, and failing that by a number. */
function causeOptions(causes: readonly CauseLine[], projectName: Filter["projectName"]): [string, string][] {
  const byHeadline = groupBy(causes, headlineOf);
  const nameOf = (cause: CauseLine): string => {
    const projects = byHeadline.get(headlineOf(cause))?.length !== 1 && projectList(cause.workspaces, projectName);
    return projects ? `${headlineOf(cause)} (${projects})` : headlineOf(cause);
  };
  const byName = groupBy(causes, nameOf);
  return causes.map((cause, index) => {
    const name = nameOf(cause);
    const alike = byName.get(name) ?? [];
    return [String(index), alike.length > 1 ? `${name}, ${alike.indexOf(cause) + 1} of ${alike.length}` : name];
  });
}

/** Which sessions the page of many is about. Its whole state is in the address. */
export class Filter {
  readonly element: HTMLElement;
  readonly projectName: (workspace: string | null) => string;
  /** The sessions that match. With a model chosen, each has only the work of that model. */
  lines: FleetLine[] = [];
  /** The indexes of the sessions that match, whatever cause is chosen. */
  rows: ReadonlySet<number> = new Set();
  readonly #report: FleetReport;
  /** By their keys in the address. */
  readonly #controls: Record<keyof typeof NO_FILTER, HTMLInputElement | HTMLSelectElement>;
  readonly #clear = button("Clear", () => this.#change(NO_FILTER), { "aria-label": "Clear the filter" });
  readonly #listeners: (() => void)[] = [];

  constructor(report: FleetReport) {
    const { sessions, causes } = report;
    this.#report = report;
    this.projectName = projectNames(sessions.map(({ project }) => project));
    const projects = sessions.map(({ project }) => project ?? NOT_RECORDED);
    this.#controls = {
      filter: el("input", { type: "search", placeholder: "Id, title or folder", "aria-label": "Filter" }),
      project: select("Project", "All projects", optionsOf(projects, this.projectName)),
      agent: select("Agent", "All agents", optionsOf(sessions.map(({ agent }) => agent))),
      model: select("Model", "All models", optionsOf(sessions.flatMap(modelsOf))),
      cause: select("Cause", "Any cause or none", causeOptions(causes, this.projectName)),
    };
    for (const [key, control] of Object.entries(this.#controls))
      control.addEventListener("input", () => this.#change({ [key]: control.value }));
    this.element = el("search", "toolbar filters", ...Object.values(this.#controls), this.#clear);
    this.#apply();
  }

  get isSet(): boolean {
    return Object.keys(NO_FILTER).some(recall);
  }

  /** Calls `draw` now, and after each change. */
  follow(draw: () => void): void {
    this.#listeners.push(draw);
    draw();
  }

  /** A choice that was made elsewhere on the page. Back undoes it. */
  choose(key: keyof typeof NO_FILTER, value: string | number): void {
    startStep();
    this.#change({ ...(key === "cause" && NO_FILTER), [key]: value });
    this.#controls[key].focus({ preventScroll: true });
  }

  #change(changes: Changes): void {
    remember({ page: null, ...changes });
    this.#apply();
    for (const draw of this.#listeners) draw();
  }

  #apply(): void {
    const { sessions, causes } = this.#report;
    const [words, model] = [recall("filter").toLowerCase().split(/\s+/), recall("model")];
    const [cause = -1] = recallNumbers("cause");
    const allows = (key: string, values: readonly string[]): boolean => !recall(key) || values.includes(recall(key));
    const matches = (line: FleetLine): boolean => {
      const { ref, id, title, agent, version, workspace, project } = line;
      const text = [ref, id, title, agent, version, line.model, workspace, project].join(" ").toLowerCase();
      const isChosen =
        allows("project", [project ?? NOT_RECORDED]) && allows("agent", [agent]) && allows("model", modelsOf(line));
      return isChosen && words.every((word) => text.includes(word));
    };
    const lines = (causes[cause]?.rows.flatMap((index) => sessions[index] ?? []) ?? sessions).filter(matches);
    this.rows = new Set(sessions.flatMap((line, index) => (matches(line) ? index : [])));
    this.lines = model
      ? lines.map((line) => ({ ...line, work: line.work.filter((one) => modelOf(one) === model) }))
      : lines;
    for (const [key, control] of Object.entries(this.#controls)) control.value = recall(key);
    this.#clear.disabled = !this.isSet;
  }
}
