import type { LockReport } from "../locks/report.js";
import { abbreviateHome } from "../util/format.js";
import { shellLine } from "../util/shell-quote.js";
import { coverageLines } from "./coverage.js";
import { oneLine, wrap, wrapCommand } from "./layout.js";
import type { Style } from "./style.js";

function verdict({ classification, lease, lock_path }: LockReport, style: Style): string {
  const paint =
    classification === "unsafe_mutation" ? style.red : classification === "no_owner" ? style.green : style.yellow;
  return `Lock:    ${paint(classification)} (${lock_path ? `lease ${lease}` : "this agent takes no lock"})`;
}

function resumeLines({ ref, resume_command, workspace_missing }: LockReport, style: Style): string[] {
  if (!resume_command) return [];
  const gone = `Its folder is gone. If it was moved, \`${shellLine(["agent-doctor", "resumable", ref])}\` says how to go on.`;
  return [
    ...wrapCommand(resume_command, style.width, "Resume:  "),
    ...(workspace_missing ? wrap(gone, style.width, "Note:    ") : []),
  ];
}

/** The verdict and the resume command, for another command's output. */
export function lockLines(report: LockReport, style: Style): string[] {
  const advice = report.classification === "no_owner" ? [] : wrap(report.next_action, style.width, "Next:    ");
  return [verdict(report, style), ...advice, ...resumeLines(report, style)];
}

export function renderLock(report: LockReport, style: Style): string[] {
  const { lock_path, pid_hint, activity } = report;
  const path = (text: string): string => oneLine(abbreviateHome(text, style.home));
  const seen = pid_hint?.visible ? "running" : pid_hint?.visible === false ? "not visible from here" : "not looked for";
  return [
    style.bold(oneLine(report.ref)),
    verdict(report, style),
    ...wrap(report.evidence.join(" "), style.width, "Why:     "),
    ...(lock_path ? [`File:    ${path(lock_path)}`] : []),
    ...report.legacy_files.map((file) => `Legacy:  ${path(file)}`),
    ...(pid_hint ? [`PID:     ${pid_hint.pid}, ${seen} (a hint only)`] : []),
    `Written: ${activity.last_write ?? "unknown"}`,
    ...wrap(report.next_action, style.width, "Next:    "),
    ...resumeLines(report, style),
    ...coverageLines(report.coverage, style),
  ];
}
