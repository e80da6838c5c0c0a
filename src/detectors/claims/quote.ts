import type { Quote } from "../../core/finding.js";
import type { Excerpt, Incident } from "../../core/incident.js";
import { sentenceClaiming } from "../../work/claims/detect.js";
import { eventsOf, quoteOf } from "../kit/quotes.js";

/** A claim's span starts at the offset of the claim itself. */
export function quoteClaim(excerpt: Excerpt, { fields }: Incident): Quote[] {
  const message = eventsOf(excerpt, "assistant_text")[0]?.text ?? "";
  const reply = eventsOf(excerpt, "user_input")[0]?.text ?? excerpt.reply;
  return [...quoteOf("agent", sentenceClaiming(message, fields.kind) ?? message), ...quoteOf("user", reply)];
}
