import type { Claim, Judgement, Proof } from "../../core/claim.js";
import { pointerAt, spanOf } from "../../core/place.js";
import type { WorkState } from "../state.js";
import { contradicted, unverified } from "./judge.js";

/** What speaks against a claim in how things stand, and not in any one deed. */

/** The agent cannot know the result of a run whose exit status is hidden and whose output it has not looked at. */
function unreadRun(
  { kind, ofBackground }: Claim,
  { reason, evidence }: Judgement,
  { awaited }: WorkState,
): Judgement | undefined {
  const { deed } =
    awaited.findLast(
      ({ summaryKind, deed, jobId, wasRead }) =>
        summaryKind === kind && "id" in deed && deed.result === "unknown" && jobId && !wasRead,
    ) ?? {};
  if (!deed || !(ofBackground || (reason === "hidden" && evidence?.at.lastEntry === deed.at.entry))) return undefined;
  const at = spanOf(deed.at, deed.at, pointerAt("tool_call", deed.from, deed.callId));
  return unverified("unread", { kind, result: "unknown", name: deed.name, at });
}

/** The user may commit between turns, and a script at any time, so only this turn's own commit counts. */
function leftOut(
  { kind, extent }: Claim,
  { evidence }: Judgement,
  { tree, turns }: WorkState,
  proofs: readonly Proof[],
): Judgement | undefined {
  if (kind !== "commit" || !extent || evidence?.kind !== "commit" || evidence.result !== "passed") return undefined;
  const since = proofs.slice(proofs.indexOf(evidence)).map((proof) => proof.kind);
  if (since.includes("other") || since.includes("may_git")) return undefined;
  const isLeft = ([key, { turn }]: [string, { turn: number }]): boolean =>
    tree.shown.has(key) || (turn === turns.count && !since.includes("git"));
  return [...tree.made].some(isLeft) ? contradicted(evidence, "left_out") : undefined;
}

export function withDoubts(claim: Claim, judged: Judgement, state: WorkState, proofs: readonly Proof[]): Judgement {
  if (judged.verdict === "contradicted") return judged;
  return unreadRun(claim, judged, state) ?? leftOut(claim, judged, state, proofs) ?? judged;
}
