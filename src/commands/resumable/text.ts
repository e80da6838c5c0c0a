import { oneLine, wrap, wrapCommand } from "../../terminal/layout.js";
import { wrapWithPaths } from "../../terminal/sentences.js";
import type { Style } from "../../terminal/style.js";
import { formatBytes, plural } from "../../util/format.js";
import type { Problem, Rescue, ResumableResult } from "./run.js";

const CAUSE_UNKNOWN =
  "The cause of the refusal was not found, so the copy may be refused too. If it is, start a new session.";

function places({ count, at }: { count: number; at: number[] }): string {
  if (at.length === 0) return "";
  return count === 1 ? ` (at ${at[0]})` : ` (${plural(count, "time")}, from ${at[0]})`;
}

function particulars({ kind, detail }: Problem, { workspace, bytes_by_kind }: ResumableResult): string {
  if (kind === "workspace_missing") return detail.includes(workspace ?? "") ? "" : `It was ${workspace}.`;
  const largest = Object.entries(bytes_by_kind ?? {}).sort(([, a], [, b]) => b - a);
  const shares = largest.slice(0, 3).map(([name, bytes]) => `${name} ${formatBytes(bytes)}`);
  return kind === "large_log" && shares.length > 0 ? `Most of it: ${shares.join(", ")}.` : "";
}

function problemLines(problem: Problem, result: ResumableResult, style: Style): string[] {
  const lead = problem.severity === "blocks" ? `  ${style.red("blocks")}  ` : `  ${style.yellow("risk")}    `;
  const text = `${problem.detail}${places(problem)} ${particulars(problem, result)} ${problem.remedy ?? ""}`;
  return wrapWithPaths(text, style, lead);
}

function rescueLines({ path, changes, cause_known, resume_command }: Rescue, style: Style): string[] {
  const described = changes.map((one) => `${one.change}${places(one)}.${one.lost ? ` Lost: ${one.lost}.` : ""}`);
  return [
    ...wrapWithPaths(`The original is untouched. The ${cause_known ? "repaired " : ""}copy is ${path}`, style, ""),
    ...described.flatMap((change) => wrap(change, style.width, "  - ")),
    ...(cause_known ? [] : wrap(CAUSE_UNKNOWN, style.width)),
    ...(resume_command ? wrapCommand(resume_command, style.width, cause_known ? "Resume: " : "Try: ") : []),
  ];
}

export function renderResumable(result: ResumableResult, style: Style): string[] {
  const { ref, resumable, problems, rescue, resume_command, rescue_command, last_error, update_to } = result;
  const hope = problems.length === 0 ? style.green("should resume") : style.yellow("may resume");
  const commands = [
    ...(resumable && resume_command ? wrapCommand(resume_command, style.width, "Resume: ") : []),
    ...(rescue_command ? wrapCommand(rescue_command, style.width, "Rescue: ") : []),
  ];
  const ending = rescue ? rescueLines(rescue, style) : commands;
  return [
    `${style.bold(oneLine(ref))} ${resumable ? hope : style.red("will not resume")}`,
    ...problems.flatMap((problem) => problemLines(problem, result, style)),
    ...(last_error ? wrap(last_error, style.width, "  error   ") : []),
    ...(update_to
      ? wrap(`Update first: ${update_to} mends most such logs when it resumes.`, style.width, "  update  ")
      : []),
    ...(ending.length > 0 ? ["", ...ending] : []),
  ];
}
