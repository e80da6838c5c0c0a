import type { RunbookTest } from "../../diagnosis/runbook-test.js";
import { oneLine, table, wrap, wrapCommand } from "../../terminal/layout.js";
import { targetLines } from "../../terminal/runbook-test.js";
import { listSection } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, plural } from "../../util/format.js";
import { shellLine } from "../../util/shell-quote.js";
import type { MetricRow, RunbookList, RunbookReview } from "./run.js";

const NAME_WIDTH = 23;
const METRIC_WIDTH = 36;

export function renderRunbookList({ runbooks, folders, unreadable }: RunbookList, style: Style): string[] {
  return [
    ...runbooks.flatMap(({ name, source, summary }) =>
      wrap(
        source === "bundled" ? summary : `(${source}) ${summary}`,
        style.width,
        `${oneLine(name).padEnd(NAME_WIDTH)} `,
      ),
    ),
    "",
    style.bold("Folders. A later one replaces a runbook of the same name:"),
    ...table(Object.entries(folders).map(([source, path]) => [`  ${source}`, abbreviateHome(path, style.home)])),
    ...listSection(
      "Not loaded:",
      unreadable.map(({ path, error }) => `${path}: ${error}`),
      style,
    ),
  ];
}

export function renderNewRunbook({ path }: { path: string }, style: Style): string[] {
  const command = shellLine(["agent-doctor", "runbook", "test", path, "--healthy", "SESSION", "--broken", "SESSION"]);
  return [
    `Wrote ${oneLine(abbreviateHome(path, style.home))}`,
    "Edit it, then try it on two sessions:",
    ...wrapCommand(command, style.width, "  "),
  ];
}

/** One problem to a line, as `file:line:`, which an editor can follow. */
export function renderRunbookReview({ runbooks, unreadable }: RunbookReview, style: Style): string[] {
  const lines = runbooks.flatMap(({ path, errors, warnings }) => [
    ...errors.map(({ line, message }) => `${path}:${line}: ${style.red("error")}: ${message}`),
    ...warnings.map(({ line, message }) => `${path}:${line}: ${style.yellow("warning")}: ${message}`),
  ]);
  const errors = unreadable.length + runbooks.flatMap((runbook) => runbook.errors).length;
  const warnings = runbooks.flatMap((runbook) => runbook.warnings).length;
  return [
    ...[...lines, ...unreadable.map(({ path, error }) => `${path}: ${style.red("error")}: ${error}`)].map(oneLine),
    `${plural(runbooks.length, "runbook")} checked: ${plural(errors, "error")}, ${plural(warnings, "warning")}.`,
  ];
}

export function renderRunbookTest(test: RunbookTest, style: Style): string[] {
  return [
    style.bold(`Runbook ${test.runbook} ${test.passed ? style.green("passes") : style.red("fails")}.`),
    ...targetLines(test, style),
    ...listSection("Why:", test.failures, style),
  ];
}

export function renderMetrics({ metrics }: { metrics: MetricRow[] }, style: Style): string[] {
  return metrics.flatMap(({ name, type, of, meaning }, index) => [
    ...(of === metrics[index - 1]?.of
      ? []
      : [...(index > 0 ? [""] : []), style.bold(of === "session" ? "Of the whole session" : `Of each ${of}`)]),
    ...wrap(type === "number" ? meaning : `(${type}) ${meaning}`, style.width, `  ${name.padEnd(METRIC_WIDTH)} `),
  ]);
}
