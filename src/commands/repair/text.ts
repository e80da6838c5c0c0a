import { diffLines } from "../../terminal/diff.js";
import { oneLine } from "../../terminal/layout.js";
import { targetLines } from "../../terminal/runbook-test.js";
import { listSection } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, plural } from "../../util/format.js";
import type { Proposal } from "./propose.js";
import type { RunbookRepair } from "./runbook.js";

const pathLine = (path: string, style: Style): string => `  ${oneLine(abbreviateHome(path, style.home))}`;

function outcomeLines({ tier, runbook, written, path, backup }: RunbookRepair, style: Style): string[] {
  const request = tier === 2 ? "Without --dry-run" : "With --apply";
  const heading = written
    ? `${tier === 2 ? "Added" : "Changed"} the runbook ${runbook}:`
    : `It passes, and nothing has been written. ${request}, it goes to:`;
  return [
    style.bold(heading),
    pathLine(path, style),
    ...(backup ? ["The earlier text:", pathLine(backup, style)] : []),
  ];
}

export function renderRunbookRepair(repair: RunbookRepair, style: Style): string[] {
  return [
    ...diffLines(repair.diff ?? "", style),
    ...(repair.test ? [...targetLines(repair.test, style), ""] : []),
    ...(repair.accepted
      ? outcomeLines(repair, style)
      : listSection("Refused. Nothing has been written:", repair.refusals, style).slice(1)),
  ];
}

export function renderProposal(proposal: Proposal, style: Style): string[] {
  const { kind, candidates, files, steps, refusals, cautions, patch, report } = proposal;
  if (patch === null || report === null) {
    const output = steps.flatMap((step) =>
      step.passed ? [] : [...step.output.split("\n").map((line) => `| ${line}`), ""],
    );
    return [...output.map(style.dim), ...listSection("Refused. Nothing has been written:", refusals, style).slice(1)];
  }
  const votes = `${candidates.filter(({ agrees }) => agrees).length} of ${candidates.length} candidates agree`;
  return [
    style.bold(`Proposed a change to ${plural(files.length, "file")}. Nothing has been applied.`),
    kind === "prose" ? "It is prose, which needs no vote." : `${votes}, and the build and the tests pass.`,
    ...listSection("To weigh:", cautions, style),
    "",
    "For a person to review:",
    pathLine(report, style),
    pathLine(patch, style),
  ];
}
