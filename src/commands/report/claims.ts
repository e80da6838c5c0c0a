import type { Claim, JudgedClaim } from "../../core/claim.js";
import { placeOf } from "../../diagnosis/quotes/claim-rows.js";
import { wordsIn } from "../../work/claims/clauses.js";
import { sentenceClaiming } from "../../work/claims/detect.js";
import { describeClaim } from "../../work/claims/words.js";
import { callSubject } from "../../work/names.js";
import type { ClaimLine } from "./data.js";
import { excerpt, inputOf } from "./excerpt.js";
import type { Context } from "./line.js";
import type { Moment } from "./moments.js";

/** A claim that spans several sentences, as in a list under a heading, gets an excerpt of its message. */
function sentenceOf(message: string, { kind, file }: Claim): string {
  return excerpt(sentenceClaiming(message, kind, file) ?? message);
}

export function wordsOfClaim(
  claim: JudgedClaim,
  moments: { said?: Moment; evidence?: Moment },
  { env, withText }: Context,
): Omit<ClaimLine, "at" | "evidence"> {
  const [message, call] = [moments.said?.event, moments.evidence?.event];
  return {
    claim: describeClaim(claim),
    sentence: withText && message ? sentenceOf(wordsIn(message), claim) : undefined,
    verdict: claim.verdict,
    reason: claim.reason,
    command:
      call?.kind !== "tool_call"
        ? undefined
        : withText && call.action.type === "shell"
          ? inputOf(call)
          : callSubject(call),
    doctorCommand: placeOf((claim.evidence ?? claim).at, 1, env).doctor_command,
  };
}
