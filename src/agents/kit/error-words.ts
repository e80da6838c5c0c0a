import type { ProviderErrorClass, ProviderErrorReason } from "../../core/event.js";

/** What the words of a provider's error mean. In each table the first row that fits wins. */

export type Row = readonly [ProviderErrorClass, ProviderErrorReason | null, RegExp];

/** These outrank the status, since a 400, a 403 or a 429 can mean many things. */
export const OVER_ANY_STATUS: readonly Row[] = [
  ["output_limit", null, /max_output_tokens|output token maximum/i],
  ["context_overflow", null, /prompt[ _]is[ _]too[ _]long|prompt_too_long|context[ _](?:window|length|limit)/i],
  ["context_overflow", null, /input is too long|conversation too long|request_too_large|autocompact is thrashing/i],
  ["context_overflow", null, /(?:input|prompt) token count.{0,30} exceeds/i],
  ["history", null, /tool_history_mismatch|tool use concurrency|`?tool_(?:use|result)`? (?:ids?|blocks?)\b/i],
  ["history", null, /unexpected `?tool_use_id|no tool (?:output|call) found|must be followed by tool messages/i],
  ["history", null, /function (?:response|call) (?:parts|turn)|thought_signature|invalid_encrypted_content/i],
  ["history", null, /text content blocks must|thinking`? blocks?\b|must contain thinking/i],
  ["history", null, /could not process image|image (?:was |is )?(?:too large|exceeds|dimensions)/i],
  [
    "history",
    null,
    /(?:low|high|lone|unpaired) surrogate|final block in an assistant message|image in the conversation/i,
  ],
  ["history", null, /\.(?:image|document|pdf)\.source|invalid (?:image|pdf)|pdf (?:pages|specified|is |file |too )/i],
  ["rate_limit", "request_over_rate", /request too large for/i],
  ["rate_limit", null, /per[ _]?min(?:ute)?\b|\b[TR]PM\b|resource has been exhausted/i],
  ["quota", "long_context_billing", /extra usage is required|required for (?:long context|1M)/i],
  ["quota", "extra_usage", /third-party apps?|draws? from (?:your )?extra usage/i],
  ["quota", "spend_limit", /spend(?:ing)? (?:limit|cap)|budget has been exceeded|key limit exceeded/i],
  ["quota", "credit", /credit balance|insufficient[ _](?:credits?|balance|funds|quota)|(?:out of|more) credits/i],
  ["quota", null, /quota|usage[ _]limit|billing|extra usage|hit your (?:\w+ ){0,2}limit/i],
  ["quota", null, /(?:hour|weekly|daily|session) limit reached/i],
];

/** A server that is down may use these words too, so they count only below a status of 500. */
export const OVER_A_REFUSAL: readonly Row[] = [
  ["bad_request", "region", /unsupported_country|(?:location|territory|country) (?:is )?not supported/i],
  ["bad_request", "region", /in your (?:region|country)|request not allowed/i],
  ["bad_request", "intercepted", /<(?:!doctype )?html|proxy authentication|zscaler|web filter/i],
  [
    "bad_request",
    "cloud_project",
    /has not been used in project|SERVICE_DISABLED|GOOGLE_CLOUD_PROJECT|on resource project/,
  ],
  ["bad_request", "permission", /not authorized to perform|must be verified|only authorized for use with/i],
  ["auth", "account", /(?:organization|account|workspace) (?:has been|is|was) (?:disabled|suspended|deactivated)/i],
  ["auth", "cloud_login", /security token|ExpiredToken|\bSSO\b|default credentials|invalid_rapt|not load credentials/i],
  ["auth", "login", /token (?:has )?(?:expired|been revoked)|refresh token|not logged in/i],
  ["auth", "key", /(?:invalid|incorrect|no|missing) (?:x-)?api[ _-]key/i],
  ["auth", "key", /api[ _]key (?:is |was )?(?:not valid|invalid|expired|reported)|missing environment variable/i],
  ["bad_request", "tools", /\btools(?:[.[]\d|: )|input_schema|invalid schema for function|function_declarations/i],
  ["bad_request", "parameter", /cache_control|anthropic-beta|invalid beta/i],
  ["bad_request", "stored_message", /\b(?:messages|input|contents)[.[]\d/],
  ["bad_request", "old_agent", /requires a newer version|(?:update|upgrade) (?:to the latest|your (?:cli|client))/i],
  ["bad_request", "parameter", /extra inputs are not permitted|max_tokens: \d/i],
  ["bad_request", "parameter", /(?:unsupported|unknown|unrecognized) (?:parameter|value|request argument)/i],
  [
    "bad_request",
    "model",
    /\b(?:model|deployment)s?\b[^\n]{0,120}(?:n[o'’]t (?:found|exist|supported|available)|deprecated)/i,
  ],
  ["bad_request", "model", /(?:unknown|invalid|access to(?: the| this)?) model|model identifier|model_not_found/i],
  ["bad_request", "model", /"model: |not support tools|no endpoints found/i],
  ["bad_request", "content", /content[ _](?:filter|policy|management)|usage polic/i],
];

/** These too outrank the status, but name no cause, so they come last. */
export const GENERAL: readonly Row[] = [
  ["auth", null, /authentication|unauthori[sz]ed|\/login|access_denied/i],
  ["cancelled", null, /(?:request|operation) (?:was |is )?(?:aborted|cancell?ed)(?! due to|[^\n]{0,40}time)/i],
  ["cancelled", null, /caller_cancellation|user aborted|^aborted$/i],
];

export const WITHOUT_A_STATUS: readonly Row[] = [
  ["rate_limit", null, /rate[ _-]?limit|too many requests|resource[ _]exhausted/i],
  ["overloaded", null, /overloaded|high (?:demand|load)|\b(?:at|no|over) capacity|internal[ _]server[ _]error/i],
  ["overloaded", null, /(?:service|temporarily)[ _]unavailable|bad gateway|server is busy/i],
  ["network", "certificate", /self[ _-]signed|unable[ _]to[ _](?:verify|get)|UnknownIssuer|unknown authority/i],
  ["network", "refused", /ECONNREFUSED|connection ?refused/i],
  ["network", "unknown_host", /ENOTFOUND|EAI_AGAIN|dns error|no such host/i],
  ["network", null, /connection|disconnected|network|transport|timed? ?out|ECONN|certificate|socket|\bstream\b/i],
  [
    "network",
    null,
    /fetch failed|failed to fetch|^terminated$|other side closed|premature close|error sending request/im,
  ],
  ["network", null, /unable to connect|\bE(?:PIPE|HOSTUNREACH|NETUNREACH)\b/i],
  ["bad_request", null, /invalid[ _]request|bad[ _]request|not_found/i],
];
