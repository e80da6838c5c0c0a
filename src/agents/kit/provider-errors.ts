import type { ProviderError, ProviderErrorClass } from "../../core/event.js";
import { asString, parseJson } from "../../core/json.js";
import { redactSecrets } from "../../privacy/secrets.js";

const MAX_MESSAGE_LENGTH = 240;
const MESSAGE_IN_JSON = /"message": ?("(?:[^"\\]|\\.){1,1000}")/;
const STATUS_IN_TEXT = /(?:API error|status(?: code)?|HTTP)[: ]+([45]\d\d)\b|^([45]\d\d)\b/i;
const RESET_TIME =
  /(?:resets?|try again|regain access) (?:at |on |in )?((?:[A-Z][a-z]{2,8} )?\d[\w :,+-]{0,34}?(?: ?\([A-Za-z_/+-]{2,40}\))?)(?=\.(?:\s|$)|$| ·|\n|")/;
const RESET_EPOCH = /limit reached\|(\d{10})\b/i;

/** In order: what a message says of the cause outranks its status, since a 400 or a 429 can mean several things. */
const BY_WORDS: readonly (readonly [ProviderErrorClass, RegExp])[] = [
  ["output_limit", /max_output_tokens|output token maximum/i],
  [
    "context_overflow",
    /prompt[ _]is[ _]too[ _]long|prompt_too_long|context[ _](?:window|length|limit)|input is too long|conversation too long|request_too_large|autocompact is thrashing/i,
  ],
  [
    "history",
    /tool_history_mismatch|tool use concurrency|`?tool_(?:use|result)`? (?:ids?|blocks?)\b|unexpected `?tool_use_id|no tool (?:output|call) found|text content blocks must|thinking`? blocks?\b|must contain thinking|could not process image|image (?:was |is )?(?:too large|exceeds|dimensions)|invalid_encrypted_content/i,
  ],
  ["history", /(?:low|high|lone|unpaired) surrogate|final block in an assistant message|image in the conversation/i],
  ["history", /\.(?:image|document|pdf)\.source|invalid (?:image|pdf)|pdf (?:pages|specified|is |file |too )/i],
  ["history", /function (?:response|call) (?:parts|turn)|thought_signature|must be followed by tool messages/i],
  ["quota", /extra usage|insufficient[ _](?:credits?|balance|funds)/i],
  ["auth", /api[ _]key (?:is )?(?:not valid|invalid|expired)|organization has been disabled/i],
  [
    "quota",
    /quota|usage[ _]limit|credit balance|billing|out of credits|hit your (?:\w+ ){0,2}limit|(?:hour|weekly|daily|session) limit reached/i,
  ],
  [
    "auth",
    /authentication|unauthori[sz]ed|(?:invalid|incorrect) (?:x-)?api[ -]key|not logged in|\/login|token (?:has )?(?:expired|been revoked)|access_denied/i,
  ],
  [
    "cancelled",
    /caller_cancellation|(?:request|operation) (?:was |is )?(?:aborted|cancell?ed)(?! due to|[^\n]{0,40}time)|user aborted|^aborted$/i,
  ],
];
const BY_WORDS_WITHOUT_STATUS: readonly (readonly [ProviderErrorClass, RegExp])[] = [
  ["rate_limit", /rate[ _-]?limit|too many requests|resource[ _]exhausted/i],
  [
    "overloaded",
    /overloaded|high (?:demand|load)|\b(?:at|no|over) capacity|internal[ _]server[ _]error|server is busy/i,
  ],
  ["overloaded", /(?:service|temporarily)[ _]unavailable|bad gateway/i],
  ["network", /connection|disconnected|network|transport|timed? ?out|ECONN|ENOTFOUND|certificate|socket|\bstream\b/i],
  ["network", /fetch failed|failed to fetch|^terminated$|other side closed|premature close|error sending request/im],
  ["network", /unable to connect|\bE(?:AI_AGAIN|PIPE|HOSTUNREACH|NETUNREACH)\b/i],
  ["bad_request", /invalid[ _]request|bad[ _]request|not_found|content_filter/i],
];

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
  const firstMatch = (table: typeof BY_WORDS): ProviderErrorClass | undefined =>
    table.find(([, pattern]) => pattern.test(message))?.[0];
  const errorClass = firstMatch(BY_WORDS) ?? classOfStatus(status) ?? firstMatch(BY_WORDS_WITHOUT_STATUS) ?? "other";
  const resetsAt = errorClass === "quota" ? resetTime(message) : undefined;
  return { class: errorClass, status, resetsAt, message: ownWords(message) };
}
