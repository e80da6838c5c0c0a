import { agentNamed } from "../../../agents/registry.js";
import { diffLines } from "../../../terminal/diff.js";
import { fieldOf, prescriptionLines } from "../../../terminal/finding.js";
import { spaced, wrap, wrapCommand } from "../../../terminal/layout.js";
import { notReadLines } from "../../../terminal/scope.js";
import { wrapWithPaths } from "../../../terminal/sentences.js";
import type { Style } from "../../../terminal/style.js";
import { plural } from "../../../util/format.js";
import { describeEffect } from "../../../util/remedy-words.js";
import type { RemedyRow } from "./rows.js";
import type { RemediesResult } from "./run.js";

function rowLines(row: RemedyRow, style: Style): string[] {
  const { id, title, state, effect, by_hand, fault, needs_trust } = row;
  const paint = { proposed: style.cyan, applied: style.green, ineffective: style.yellow }[state];
  const trust = `${agentNamed(row.agent).title} skips this file until you trust the project.`;
  return [
    ...wrap(`${style.bold(title)} ${paint(`(${state})`)}`, style.width, `${id}  `),
    ...(state === "proposed" ? prescriptionLines("Remedy", row, style) : fieldOf("Remedy", row.text, style)),
    ...fieldOf("Effect", effect ? describeEffect(row, effect) : "", style),
    ...fieldOf("By hand", by_hand ? `This is not written for you, since ${by_hand}.` : "", style),
    ...fieldOf("Fault", fault ?? "", style),
    ...fieldOf("Note", needs_trust ? trust : "", style),
  ];
}

function outcomeLines({ action, edits, remedies, apply_command }: RemediesResult, style: Style): string[] {
  if (apply_command)
    return [
      "Nothing has been written. --only <id> picks some. To apply this:",
      ...wrapCommand(apply_command, style.width, "  "),
    ];
  if (!action) return remedies.length === 0 ? ["There is no remedy to propose."] : [];
  if (edits.length === 0)
    return [
      action === "undo" ? "Nothing was taken out. --undo takes out only what --apply wrote." : "Nothing was written.",
    ];
  const applied =
    "Written. Sessions that start from now on have these remedies, and the digest will say whether they work. `agent-doctor fix --remedies --undo` takes them out again.";
  return wrap(action === "apply" ? applied : "Taken out.", style.width);
}

export function renderRemedies(result: RemediesResult, style: Style): string[] {
  const { workspace, action, remedies, edits, coverage } = result;
  const { sessions, sessions_in_subfolders: inside, unreadable } = coverage;
  const elsewhere = inside > 0 ? ` For the ${plural(inside, "session")} in folders inside it, run this there.` : "";
  const shown = action === "undo" ? remedies.filter(({ fault }) => fault) : remedies;
  return spaced([
    ...shown.map((row) => rowLines(row, style)),
    ...edits.map(({ diff, backup }) => [
      ...diffLines(diff, style),
      ...(backup ? wrapWithPaths(`The earlier file is ${backup}`, style, "") : []),
    ]),
    outcomeLines(result, style),
    [
      ...notReadLines(unreadable, style),
      ...wrapWithPaths(`Read ${plural(sessions, "session")} of ${workspace}.${elsewhere}`, style, "").map(style.dim),
    ],
  ]);
}
