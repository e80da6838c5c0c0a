import { headlineOf } from "../../../core/finding.js";
import { byText } from "../../../util/collections.js";
import { formatCount, plural } from "../../../util/format.js";
import { describeRates, VERDICT_WORDS } from "../../../util/remedy-words.js";
import type { FleetReport, RemedyLine } from "../data.js";
import { recall } from "./address.js";
import { mainCause } from "./cause-parts.js";
import { discardCharts } from "./chart.js";
import { button, type Child, el, fill, section, table, tableRow } from "./dom.js";
import type { Filter } from "./filter.js";
import { NOT_RECORDED } from "./projects.js";
import { rateTable } from "./rate-table.js";
import {
  type Cell,
  cellsOf,
  compareWeeks,
  countsOf,
  ENOUGH_TURNS,
  type Group,
  groupsBy,
  hasEnoughTurns,
  mostTroubleFirst,
  type Period,
  perHundred,
  rateOf,
} from "./rates.js";
import { weekChart } from "./week-chart.js";

const VERDICTS = { better: "Yes", worse: "No, they got worse", "no clear change": "No clear change" };
const NOTE = `A turn is one prompt and the work done for it. A trouble is each time that a medium or high finding happened. Ongoing costs, such as an oversized context, are not counted. A row with fewer than ${ENOUGH_TURNS} turns is not ranked by its rate.`;

const answer = (question: string, verdict: string, reason: string): HTMLElement =>
  el("div", "card", el("dt", {}, question), el("dd", "value", verdict), el("dd", "muted", reason));

function mainCauseOf(project: Group, report: FleetReport): string {
  // Causes are not divided by model, so their counts would not be those of the rate.
  const main =
    !recall("model") &&
    mainCause(
      project.cells.map(({ line }) => line),
      report,
    );
  if (!main) return "";
  const share = `${formatCount(Math.min(main.troubles, project.troubles))} of the ${formatCount(project.troubles)}`;
  return ` Its main cause, with ${share}, is “${headlineOf(main.cause)}”.`;
}

function worstProject(
  [worst]: readonly Group[],
  cells: readonly Cell[],
  report: FleetReport,
  filter: Filter,
): HTMLElement {
  const question = "Which project has the most trouble?";
  const all = rateOf(cells);
  if (all.troubles === 0)
    return answer(question, "None", `No trouble was found in the ${plural(all.turns, "turn")} that were read.`);
  if (!worst || !hasEnoughTurns(worst))
    return answer(question, "Too few turns to tell", `No project with trouble has ${ENOUGH_TURNS} turns.`);
  const others = rateOf(cells.filter(({ line }) => (line.project ?? NOT_RECORDED) !== worst.key));
  const against = hasEnoughTurns(others) ? `, against ${perHundred(others)} in the others` : "";
  return answer(
    question,
    filter.projectName(worst.key),
    `${perHundred(worst)} troubles per 100 turns (${countsOf(worst)})${against}.${mainCauseOf(worst, report)}`,
  );
}

function direction(cells: readonly Cell[]): HTMLElement {
  const question = "Are things getting better?";
  const comparison = compareWeeks(cells);
  if (!comparison)
    return answer(
      question,
      "Too few turns to tell",
      `It takes ${ENOUGH_TURNS} turns in the latest weeks, and as many in the weeks before.`,
    );
  const { verdict, before, lately } = comparison;
  const since = (period: Period): string => `from ${period.weeks[0]} (${countsOf(period)})`;
  const weeks = lately.weeks.length === 1 ? "week" : `${lately.weeks.length} weeks`;
  const reason = `${perHundred(lately)} per 100 turns in the last ${weeks} with work, ${since(lately)}, against ${perHundred(before)} in the ${weeks} ${since(before)}.`;
  return answer(question, VERDICTS[verdict], reason);
}

function remedyTable(remedies: readonly RemedyLine[], filter: Filter): HTMLElement {
  const columns = ["Remedy for", "Outcome", "Project", "Applied", "Before and after"];
  const rows = remedies.map(({ title, workspace, effect }) =>
    tableRow(columns, [
      title,
      el("span", `badge ${effect.verdict}`, VERDICT_WORDS[effect.verdict]),
      filter.projectName(workspace),
      effect.since.slice(0, 10),
      describeRates(effect),
    ]),
  );
  return el("div", { id: "remedies" }, table(columns, el("tbody", {}, ...rows)));
}

/** In order of time. A week in which a remedy was applied is there even if it had no work. */
function weeksOf(cells: readonly Cell[], remedies: readonly RemedyLine[]): Group[] {
  const weeks = groupsBy(
    cells.filter(({ week }) => week),
    ({ week }) => week ?? "",
  );
  for (const { week } of remedies)
    if (!weeks.some(({ key }) => key === week)) weeks.push({ key: week, cells: [], ...rateOf([]) });
  return weeks.sort(byText(({ key }) => key));
}

function content(report: FleetReport, filter: Filter): Child[] {
  const cells = cellsOf(filter.lines);
  if (cells.length === 0)
    return [el("p", "card muted", filter.lines.length > 0 ? "These logs record no turns." : "No session matches.")];
  const matching = new Set(filter.lines.map(({ project }) => project));
  const remedies = report.remedies.filter(({ workspace }) => matching.has(workspace));
  const ranked = (keyOf: (cell: Cell) => string | null): Group[] =>
    groupsBy(cells, (cell) => keyOf(cell) ?? NOT_RECORDED).sort(mostTroubleFirst);
  const projects = ranked(({ line }) => line.project);
  const weeks = weeksOf(cells, remedies);
  const undated = rateOf(cells.filter(({ week }) => !week));
  const remediesBy = (field: "workspace" | "week") => (group: Group) =>
    remedies.filter((one) => one[field] === group.key).length;
  const projectOf = ({ key }: Group): Child => {
    const name = filter.projectName(key);
    return el(
      "span",
      {},
      button(name, () => filter.choose("project", key), "link"),
      name !== key && el("small", "muted path", key),
    );
  };
  return [
    el("dl", "pair answers", worstProject(projects, cells, report, filter), direction(cells)),
    rateTable("Project", projects, { nameOf: projectOf, remediesIn: remediesBy("workspace"), withChange: true }),
    weeks.length > 0 && weekChart(weeks, remedies),
    remedies.length > 0 && remedyTable(remedies, filter),
    el(
      "div",
      "pair",
      rateTable("Week", weeks.toReversed(), { nameOf: ({ key }) => key, remediesIn: remediesBy("week") }),
      rateTable(
        "Model",
        ranked(({ model }) => model),
        { nameOf: ({ key }) => button(key, () => filter.choose("model", key), "link") },
      ),
    ),
    el(
      "p",
      "muted",
      NOTE,
      undated.turns + undated.troubles > 0 && ` Without a date, and so in no week: ${countsOf(undated)}.`,
    ),
  ];
}

export function trendsSection(report: FleetReport, filter: Filter): HTMLElement {
  const body = el("div", "stack");
  filter.follow(() => {
    discardCharts();
    fill(body, content(report, filter));
  });
  return section("Trends", body);
}
