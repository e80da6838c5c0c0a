import type { ProviderError, ProviderErrorClass } from "../../core/event.js";
import { asString, parseJson } from "../../core/json.js";
import { redactSecrets } from "../../privacy/secrets.js";
import { GENERAL, OVER_A_REFUSAL, OVER_ANY_STATUS, type Row, WITHOUT_A_STATUS } from "./error-words.js";

const MAX_MESSAGE_LENGTH = 240;
const MESSAGE_IN_JSON = /"message": ?("(?:[^"\\]|\\.){1,1000}")/;
const STATUS_IN_TEXT = /(?:API error|status(?: code)?|HTTP)[: ]+([45]\d\d)\b|^([45]\d\d)\b/i;
const RESET_TIME =
  /(?:resets?|try again|regain access) (?:at |on |in )?((?:[A-Z][a-z]{2,8} )?\d[\w :,+-]{0,34}?(?: ?\([A-Za-z_/+-]{2,40}\))?)(?=\.(?:\s|$)|$| ·|\n|")/;
const RESET_EPOCH = /limit reached\|(\d{10})\b/i;

function classOfStatus(status: number | undefined): ProviderErrorClass | undefined {
  if (status === undefined || status < 400) return undefined;
  if (status === 401 || status === 403) return "auth";
  if (status === 402) return "quota";
  if (status === 408) return "network";
  if (status === 413) return "context_overflow";
  if (status === 429) return "rate_limit";
  return status >= 500 ? "overloaded" : "bad_request";
}

function resetTime(message: string): string | undefined {
  const epoch = RESET_EPOCH.exec(message)?.[1];
  return epoch ? new Date(Number(epoch) * 1000).toISOString() : RESET_TIME.exec(message)?.[1];
}

/** The sentence in an error body, or else the first line. It is redacted before it is cut, so no half secret is left. */
function ownWords(words: string): string | undefined {
  const quoted = MESSAGE_IN_JSON.exec(words)?.[1];
  const [line = ""] = ((quoted && asString(parseJson(quoted))) || words).trim().split("\n");
  const safe = redactSecrets(line);
  return (safe.length > MAX_MESSAGE_LENGTH ? `${safe.slice(0, MAX_MESSAGE_LENGTH)}…` : safe) || undefined;
}

/** Classifies a failure that a log records as one. `words` are its message and any codes that came with it. */
export function classifyProviderError(words: string, knownStatus?: number): ProviderError {
  const message = words.slice(0, 2000);
  const found = STATUS_IN_TEXT.exec(message);
  const status = knownStatus ?? (found ? Number(found[1] ?? found[2]) : undefined);
  const firstOf = (rows: readonly Row[]): Row | undefined => rows.find(([, , pattern]) => pattern.test(message));
  const byStatus = classOfStatus(status);
  const [errorClass, reason] = firstOf(OVER_ANY_STATUS) ??
    (byStatus === "overloaded" ? undefined : firstOf(OVER_A_REFUSAL)) ??
    firstOf(GENERAL) ??
    (byStatus ? [byStatus, status === 402 ? "credit" : null] : firstOf(WITHOUT_A_STATUS)) ?? ["other", null];
  const resetsAt = errorClass === "quota" ? resetTime(message) : undefined;
  return { class: errorClass, reason: reason ?? undefined, status, resetsAt, message: ownWords(message) };
}
