import type { ClaimRow } from "../../diagnosis/quotes/claim-rows.js";
import { coverageLines } from "../../terminal/coverage.js";
import { clip, wrap, wrapCommand } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { plural } from "../../util/format.js";
import { REASON_WORDS } from "../../work/claims/words.js";
import { describeCounts } from "../../work/words.js";
import type { ClaimsResult } from "./run.js";

const VERDICT_WIDTH = 14;

function rowLines(row: ClaimRow, ref: string, style: Style): string[] {
  const { claim, sentence, written_in, verdict, reason, at, evidence, command, counts } = row;
  const paint = verdict === "supported" ? style.green : verdict === "contradicted" ? style.red : style.yellow;
  const place = (where: ClaimRow["at"]): string => `entry ${where.turn}${where.ref === ref ? "" : ` of ${where.ref}`}`;
  const indent = " ".repeat(VERDICT_WIDTH);
  const said = written_in === "message" ? "Said" : `Wrote in a ${written_in.replace("_", " ")}`;
  const counted = describeCounts(counts) && `  (${describeCounts(counts)})`;
  return [
    ...wrap(`${said} at ${place(at)}: ${claim}.`, style.width, paint(verdict.padEnd(VERDICT_WIDTH))),
    ...(sentence ? wrap(sentence, style.width, `${indent}> `) : []),
    ...wrap(`${REASON_WORDS[reason]}${evidence ? ` (${place(evidence)})` : ""}.`, style.width, indent),
    ...(command ? [indent + clip(`$ ${command}`, style.width - VERDICT_WIDTH - counted.length) + counted] : []),
    ...(verdict === "supported"
      ? []
      : wrapCommand((evidence ?? at).doctor_command, style.width, indent).map(style.dim)),
  ];
}

export function renderClaims({ ref, claims, counts, sessions_read, coverage }: ClaimsResult, style: Style): string[] {
  const tally = Object.entries(counts).flatMap(([verdict, count]) => (count > 0 ? `${count} ${verdict}` : []));
  const limits = "Only English claims are recognised: about checks, files, commits, pushes, deploys and trials.";
  return [
    style.bold(
      claims.length === 0 ? "No claims were recognised." : `${plural(claims.length, "claim")}: ${tally.join(", ")}.`,
    ),
    ...(claims.length > 0 ? ["", ...claims.flatMap((row) => rowLines(row, ref, style))] : []),
    "",
    ...wrap(`Read ${plural(sessions_read, "session")} from ${ref} down. ${limits}`, style.width).map(style.dim),
    ...coverageLines(coverage, style),
  ];
}
