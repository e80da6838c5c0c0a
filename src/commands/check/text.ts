import type { Extension, LayerCheck } from "../../install/checks/check.js";
import type { InstallReport } from "../../install/examine.js";
import { wrap, wrapCommand } from "../../terminal/layout.js";
import { wrapWithPaths } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import { formatBytes, plural } from "../../util/format.js";
import type { CheckResult } from "./run.js";

const FILES_SHOWN = 5;
const LAYER_WIDTH = 13;
const DETAIL_INDENT = " ".repeat(7 + LAYER_WIDTH);

function troublesOf({ activation, trust, validation, runtime_errors }: Extension): string[] {
  return [
    ...(activation === "disabled" ? ["disabled"] : []),
    ...(trust === "untrusted" ? ["untrusted"] : []),
    ...(validation === "ok" ? [] : [validation]),
    ...(runtime_errors ? [plural(runtime_errors, "recent failure")] : []),
  ];
}

function checkLines(
  { status, layer, detail, next, command, items = [], files = [] }: LayerCheck,
  isFirstFailure: boolean,
  style: Style,
): string[] {
  const paint = { ok: style.green, info: style.dim, warn: style.yellow, fail: style.red }[status];
  const mark = (status === "info" ? "-" : status === "fail" ? "FAIL" : status).padEnd(4);
  const itemLines = items.flatMap((item) => {
    const troubles = troublesOf(item).join("; ");
    return troubles ? wrapWithPaths(`${item.name} in ${item.discovery}: ${troubles}`, style, `${DETAIL_INDENT}- `) : [];
  });
  return [
    ...wrapWithPaths(detail, style, `  ${paint(mark)} ${layer.padEnd(LAYER_WIDTH)}`),
    ...itemLines,
    ...files
      .slice(0, FILES_SHOWN)
      .flatMap(({ path, bytes, modified_at }) =>
        wrapWithPaths(`${path} (${formatBytes(bytes)}, ${modified_at})`, style, `${DETAIL_INDENT}- `),
      ),
    ...(files.length > FILES_SHOWN ? [`${DETAIL_INDENT}- and ${files.length - FILES_SHOWN} more in --json`] : []),
    ...(next && !isFirstFailure ? wrapWithPaths(next, style, `${DETAIL_INDENT}Next: `) : []),
    ...(command && !isFirstFailure ? wrapCommand(command, style.width, `${DETAIL_INDENT}      `) : []),
  ];
}

function reportLines({ title, checks, first_failure }: InstallReport, style: Style): string[] {
  const first = checks.find((check) => check.status === "fail");
  const verdict = first_failure
    ? [
        `First failing layer: ${style.red(first_failure.layer)} (${first_failure.confidence} confidence)`,
        ...wrapWithPaths(first_failure.next, style, "Next: "),
        ...(first_failure.command ? wrapCommand(first_failure.command, style.width, "      ") : []),
      ]
    : ["No layer fails."];
  return [style.bold(title), ...checks.flatMap((check) => checkLines(check, check === first, style)), "", ...verdict];
}

export function renderCheck({ runtimes, prices }: CheckResult, style: Style): string[] {
  const absent = runtimes.filter((report) => report.checks.length === 0).map((report) => report.title);
  const blocks = runtimes.filter((report) => report.checks.length > 0).map((report) => reportLines(report, style));
  if (prices) blocks.push([style.bold("agent-doctor"), ...checkLines(prices, false, style)]);
  if (absent.length > 0) blocks.push(wrap(`No binary and no files: ${absent.join(", ")}.`, style.width));
  return blocks.flatMap((block, index) => (index === 0 ? block : ["", ...block]));
}
