import type { Quote } from "../../core/finding.js";
import type { Excerpt, Incident } from "../../core/incident.js";
import { safeText } from "../../privacy/gate.js";
import { eventsOf, quoteOf } from "../kit/quotes.js";
import { detectClaims } from "./detect.js";

/** The sentence of a message that makes a claim of this kind, and about this file if one is given. */
export function sentenceClaiming(message: string, kind: unknown, file?: string): string | undefined {
  return safeText(message)
    .split(/\n|(?<=[.!?]) /)
    .find((sentence) => detectClaims(sentence).some((claim) => claim.kind === kind && (!file || claim.file === file)));
}

/** A claim's span starts at the offset of the claim itself. */
export function quoteClaim(excerpt: Excerpt, { fields }: Incident): Quote[] {
  const message = eventsOf(excerpt, "assistant_text")[0]?.text ?? "";
  const reply = eventsOf(excerpt, "user_input")[0]?.text ?? excerpt.reply;
  return [...quoteOf("agent", sentenceClaiming(message, fields.kind) ?? message), ...quoteOf("user", reply)];
}
