import type { Severity } from "../core/finding.js";
import type { Span } from "../core/place.js";
import type { Wording } from "./task.js";

/** Where a quote stands in the texts of the event that a span points to. */
interface QuotePlace {
  text: number;
  start: number;
  length: number;
}

/** One finding of a model, whose quote was found in the log. It holds no conversation text, so it can be kept. */
export interface Opinion extends Wording {
  category: string;
  severity: Severity;
  span: Span;
  /** The entry in which its quote stands. */
  quoteEntry: number;
  /** Absent if the quote is of the story's own making, such as the length of a pause. */
  quotePlace?: QuotePlace;
  /** The model's words, which are at hand only in the run that got them. */
  said?: { why: string; quote: string };
}

/** What one reader made of one part of a log. */
export interface Verdict {
  from: number;
  to: number;
  /** A digest of the text that was judged, and of the task. */
  packet: string;
  /** An agent's name, a digest of the user's own command, or "" for an answer that was handed in. */
  reader: string;
  opinions: Opinion[];
  /** How many more findings the answer had, which did not hold up. */
  rejected: number;
}

/** The verdicts on one log. */
export interface Kept {
  verdicts: Verdict[];
  /** The log has not changed since. */
  isCurrent: boolean;
}
