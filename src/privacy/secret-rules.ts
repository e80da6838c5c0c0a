export interface SecretRule {
  kind: string;
  /** The secret is the pattern's group, if it has one, and else the whole match. */
  pattern: RegExp;
  /**
   * Set where the shape alone proves a credential, which makes it a finding as well as a redaction:
   * literals of which every match starts with one.
   */
  markers?: readonly string[];
  /** The secret has a shape of its own, and is not told from the words around it. */
  byShape?: boolean;
}

/** V8 keeps a place on its stack for each character that `x{20,}` takes, and so fails on 10 MB. For `x{20}x*` it keeps none. */
function stackless({ source, flags }: RegExp): RegExp {
  // Linear: it matches what the pattern does, and that is checked where it is written.
  return new RegExp(source.replace(/(\[(?:\\.|[^\]\\]){1,40}\]|\\w)\{(\d{1,3}),\}/g, "$1{$2}$1*"), flags);
}

const likely = (kind: string, pattern: RegExp): SecretRule => ({ kind, pattern: stackless(pattern) });
const shaped = (kind: string, pattern: RegExp): SecretRule => ({ ...likely(kind, pattern), byShape: true });
const certain = (kind: string, markers: string[], pattern: RegExp): SecretRule => ({
  ...shaped(kind, pattern),
  markers,
});

/** Specific rules come first, so that a secret is named by its kind where it has one. */
export const SECRET_RULES: readonly SecretRule[] = [
  certain(
    "private key",
    ["-----BEGIN"],
    /-----BEGIN[A-Z0-9 ]{0,30} PRIVATE KEY(?: BLOCK)?-----(?=[^-]{0,160}[A-Za-z0-9+/]{20}|\W{1,4}n?Proc-Type)(?:[\w+/=\s\\:,.→|]|-(?!----)){0,20000}(?:-----END[A-Z0-9 ]{0,40}-----)?/g,
  ),
  certain("Anthropic key", ["sk-ant-"], /sk-ant-[a-z]{2,8}\d\d-[\w-]{20,}/g),
  certain("OpenAI key", ["sk-proj-", "sk-svcacct-", "sk-admin-"], /sk-(?:proj|svcacct|admin)-[\w-]{20,}/g),
  certain("OpenRouter key", ["sk-or-v1-"], /sk-or-v1-[A-Za-z0-9]{32,}/g),
  certain("AWS access key", ["AKIA", "ASIA"], /A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9+/])/g),
  certain("GitHub token", ["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], /gh[pousr]_[A-Za-z0-9]{30,}/g),
  certain("GitHub token", ["github_pat_"], /github_pat_\w{40,}/g),
  certain("GitLab token", ["glpat-", "glrt-", "gldt-"], /gl(?:pat|rt|dt)-[\w.-]{19,}[\w-]/g),
  certain(
    "Slack token",
    ["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"],
    /(?:xox[bpars]|xapp)-\d[A-Za-z0-9-]{16,}/g,
  ),
  certain(
    "Slack webhook",
    ["hooks.slack.com/"],
    /hooks\.slack\.com\/(?:services|workflows|triggers)\/([A-Za-z0-9/]{30,})/g,
  ),
  certain("Stripe key", ["sk_live_", "rk_live_", "whsec_"], /(?:[sr]k_live|whsec)_[A-Za-z0-9]{20,}/g),
  certain("Google API key", ["AIza"], /AIza[\w-]{35}(?![\w+/-])/g),
  certain("Google OAuth token", ["ya29.", "GOCSPX-"], /(?:ya29\.|GOCSPX-)[\w.-]{24,}/g),
  certain("npm token", ["npm_"], /npm_[A-Za-z0-9]{36,}/g),
  certain("PyPI token", ["pypi-AgE"], /pypi-AgE[\w-]{40,}/g),
  certain("Hugging Face token", ["hf_"], /hf_[A-Za-z0-9]{34,}/g),
  certain("Groq key", ["gsk_"], /gsk_[A-Za-z0-9]{40,}/g),
  certain("xAI key", ["xai-"], /xai-[A-Za-z0-9]{60,}/g),
  certain("Perplexity key", ["pplx-"], /pplx-[A-Za-z0-9]{40,}/g),
  certain("SendGrid key", ["SG."], /SG\.[\w-]{20,24}\.[\w-]{39,}/g),
  certain("Shopify token", ["shpat_", "shpss_", "shpca_", "shppa_"], /shp(?:at|ss|ca|pa)_[A-Za-z0-9]{32,}/g),
  certain("DigitalOcean token", ["dop_v1_", "doo_v1_"], /do[po]_v1_[a-f0-9]{64}/g),
  certain("Docker token", ["dckr_pat_"], /dckr_pat_[\w-]{24,}/g),
  certain("Linear key", ["lin_api_"], /lin_api_\w{32,}/g),
  certain("Vault token", ["hvs."], /hvs\.[\w-]{24,}/g),
  certain("age key", ["AGE-SECRET-KEY-1"], /AGE-SECRET-KEY-1[A-Z0-9]{50,}/g),
  certain("Azure storage key", ["AccountKey="], /AccountKey=([A-Za-z0-9+/]{60,}={0,2})/g),

  // These shapes are also those of public ids, test keys and keys that were cut short: hidden, but no finding.
  shaped(
    "API key",
    /(?:sk-(?:ant|proj|svcacct|admin|or)-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[bpars]-)[\w-]{8,}/g,
  ),
  shaped("API key", /sk-(?=[\w-]{0,60}\d)(?=[\w-]{0,60}[A-Za-z0-9]{16})[\w-]{20,}/g),
  shaped(
    "API key",
    /(?:A[KS]IA[A-Z0-9]{8,}|AIza[\w-]{16,}|(?:SK|key-|dapi)[a-f0-9]{32}\b|(?:r8|ntn|sbp|glsa|tskey)[_-](?=[\w-]{0,60}\d)[\w-]{30,}|ops_ey[\w+/=]{40,}|ATATT3[\w=-]{40,})/g,
  ),
  shaped("bot token", /\d{8,10}:AA[\w-]{30,}/g),
  shaped("webhook", /discord(?:app)?\.com\/api\/webhooks\/\d+\/([\w-]{30,})/g),
  shaped("JWT", /eyJ[\w-]{12,}(?:\.[\w-]+){0,4}/g),
  likely("URL token", /https?:\\?\/\\?\/((?=[\w-]{0,80}\d)[\w-]{16,300})(?::x-oauth-basic|:)?@(?=\w)/g),
  likely("URL password", /:\\?\/\\?\/[^\s:/@"'\\]{0,200}:([^\s/"'\\]{1,300})@(?=[\w[])/g),
  likely("URL token", /[?&](?:key|sig|signature|x-amz-signature|auth)=([\w%.+/=~-]{12,})/gi),
  likely(
    "authorization header",
    /authorization\\*["']?\s?[:=]\s?\\*["']?(?:bearer|basic|token|digest|apikey) ([\w.~+/=-]{6,})/gi,
  ),
  likely("bearer token", /bearer ((?=[\w.~+/=-]{0,80}\d)[\w.~+/=-]{16,})/gi),
  likely("cookie", /cookie\\*["']?: ?\\*["']?([\w.-]{1,80}=[^\n"'\\]{6,})/gi),
  likely(
    "password",
    /(?:--(?:password|passwd|token|api-key|secret)[= ]|curl [^\n]{0,200}?(?:-u|--user) ["']?[\w.@-]{1,80}:)["']?([^\s"'\\$<-][^\s"'\\]{5,})/g,
  ),
  likely(
    "password",
    /(?:login \S{1,80}\s+password |mysql(?:dump)? [^\n]{0,100}?-p(?=\S)|"auth\\*": ?\\*")([^\s"'\\]{6,})/g,
  ),
  likely(
    "password",
    /(?:(?:(?:docker|podman|helm registry|az|oc) login|sshpass|mongo(?:sh|dump|restore)?|sqlcmd)(?: [^\n|;&]{0,200}?)? -[pP]|redis-cli(?: [^\n|;&]{0,200}?)? -a)[ =]?\\{0,7}["']?([^\s"'\\$<-][^\s"'\\]{5,})/g,
  ),
  likely(
    "password",
    /echo (?:-n )?\\{0,7}["']?([^\s"'\\$|]{6,300})\\{0,7}["']? ?\|[^\n|]{1,200}--(?:password-stdin|with-token)/g,
  ),
  likely("password", /identified (?:with \w{1,40} )?by \\{0,7}["']([^\n"'\\]{4,300})/gi),
  likely(
    "secret variable",
    /(?:SECRET|TOKEN|PASSW(?:OR)?D|PASSPHRASE|_PASS|_PWD|CREDENTIALS?|_KEY|APIKEY)(?:_[A-Z0-9]{1,20}){0,2}=(?:\\*["']([^\n"'\\$][^\n"'\\]{5,})|([^\s"'\\$(=][^\s"'\\]{5,}))/g,
  ),
];
