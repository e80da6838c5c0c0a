import type { ProviderError } from "./event.js";

/** One status has many causes, and each cause its own next step. The first row whose words are in the message wins. */
const REASONS = {
  stored_message: /\b(?:messages|input|contents)[.[]\d/,
  long_context_billing: /extra usage is required|required for (?:long context|1M)/i,
  extra_usage: /third-party apps?|draws? from (?:your )?extra usage/i,
  credit: /credit balance|insufficient[ _](?:credits?|balance|funds|quota)|out of credits|payment required/i,
  spend_limit: /spend(?:ing)? (?:limit|cap)/i,
  request_over_rate: /request too large for/i,
  region:
    /unsupported_country|(?:location|territory|country) (?:is )?not supported|in your (?:region|country)|request not allowed/i,
  account: /(?:organization|account|workspace) (?:has been|is|was) (?:disabled|suspended|deactivated)/i,
  cloud_project: /has not been used in project|SERVICE_DISABLED|GOOGLE_CLOUD_PROJECT|on resource project/,
  cloud_login: /security token|ExpiredToken|\bSSO\b|default credentials|invalid_rapt/i,
  intercepted: /<(?:!doctype )?html|cloudflare|proxy authentication|zscaler|web filter/i,
  old_agent: /requires a newer version|(?:update|upgrade) (?:to the latest|your (?:cli|client))|needs an update/i,
  parameter:
    /extra inputs are not permitted|(?:unsupported|unknown|unrecognized) (?:parameter|request argument)|anthropic-beta|invalid beta/i,
  model:
    /\bmodels?\b[^\n]{0,80}(?:not (?:found|exist|supported|available)|deprecated)|(?:unknown|invalid|access to(?: the| this)?) model|^model:|model_not_found/i,
  login: /(?:token|session|login) (?:has |is )?(?:expired|been revoked|invalidated)|refresh token|not logged in/i,
  key: /api[ _-]?key/i,
  certificate: /certificate|UNABLE_TO_VERIFY|SELF_SIGNED|UnknownIssuer/i,
  refused: /ECONNREFUSED|connection ?refused/i,
  unknown_host: /ENOTFOUND|EAI_AGAIN|dns error|no such host/i,
  content: /content[ _](?:filter|policy|management)|usage polic/i,
};

export const REASON_NAMES = Object.keys(REASONS);

export function reasonOf({ message = "", status }: ProviderError): string | null {
  const named = Object.entries(REASONS).find(([, words]) => words.test(message))?.[0];
  return named ?? (status === 402 ? "credit" : status === 407 ? "intercepted" : null);
}
