import type { Fix } from "../../install/settings/mend/plan.js";
import { diffLines } from "../../terminal/diff.js";
import { wrapCommand } from "../../terminal/layout.js";
import { wrapWithPaths } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import type { FixResult } from "./run.js";

function fixLines({ path, changes, diff, backup }: Fix, style: Style): string[] {
  return [
    ...wrapWithPaths(`${path}: ${[...new Set(changes)].join("; ")}`, style, ""),
    ...diffLines(diff, style),
    ...(backup ? wrapWithPaths(`Written and read back. The earlier file is ${backup}`, style, "") : []),
    "",
  ];
}

export function renderFix({ fixes, manual, apply_command }: FixResult, style: Style): string[] {
  const lines = [
    ...fixes.flatMap((fix) => fixLines(fix, style)),
    ...manual.flatMap(({ path, line, column, cause, remedy }) =>
      wrapWithPaths(
        `${path}${line ? `:${line}:${column}` : ""}: ${cause}${remedy ? `. ${remedy}` : ""}`,
        style,
        "By hand: ",
      ),
    ),
    ...(apply_command
      ? ["Nothing has been written. To apply this:", ...wrapCommand(apply_command, style.width, "  ")]
      : []),
  ];
  if (lines.at(-1) === "") lines.pop();
  return lines.length > 0 ? lines : ["Nothing to mend in the settings."];
}
