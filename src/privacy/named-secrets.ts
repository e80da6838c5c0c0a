/** Finds values that have no shape of their own, and are secrets because of the name beside them. */

export interface FoundSecret {
  secret: string;
  start: number;
}

const PASSWORD = "passw(?:or)?d|passphrase|secret";
const KEY = "(?:api|access|private|auth|account|license|encryption|signing|master|client|app|session|shared)[_. -]?key";
/** These words have other meanings too, so they count only as a whole word of a name. */
const SHORT_NAME = "(?<![a-z])(?:pass|pw|auth|salt)|(?<=[_.-])key|requirepass|masterauth";
/** The group captures the rest of the name, as in `secret_key_base`. */
const NAME = new RegExp(
  `(?:${PASSWORD}|token|pwd|credential|${KEY}|${SHORT_NAME}|(?<=[a-z])(?<!by|com|sur)pass(?![a-z]))([\\w-]{0,40})`,
  "gi",
);
const NAME_GOES_ON = /^(?:$|[\d_A-Z-]|s$|key)/;
/** A name that ends so holds a fact about a secret, and not the secret. */
const ABOUT_A_SECRET =
  /(?:names?|ids?|files?|paths?|dirs?|ur[il]s?|types?|kind|counts?|limits?|len|length|size|usage|budget|env|vars?|ref|arn|at|ttl|expir[a-z]{1,6}|timeout|header|prefix|field|label|error|message|mode|method|provider|endpoint|version|stdin|pattern|regex|format|status|property)$/i;
const CERTAIN_NAME = new RegExp(`(?:${PASSWORD}|token|pwd|credentials?|${KEY})$`, "i");
const PASSWORD_NAME = new RegExp(`(?:${PASSWORD})$`, "i");

// Each part also matches its JSON-escaped spelling, since a log often holds JSON inside JSON.
const QUOTE = String.raw`\\{0,7}["'\x60]`;
const BLANKS = String.raw`(?:[ \t]|\\{1,4}t){0,80}`;
const BREAK = String.raw`(?:\s|\\{1,4}[nrt]){1,120}`;
const NAME_END = String.raw`(?:${QUOTE})?(?:\[\d{0,4}\]|[\])?]|\*\*)?`;
const TYPE = String.raw`(?:(?: ?: ?| )[&\w][\w&'<>[\].|? ]{0,40}?)?`;
const WRAPPER = String.raw`(?:(?:new )?[\w.:[\]]{1,30}\(|[bru@])?`;
const sticky = (source: string): RegExp => new RegExp(source, "iy");

/** What can stand between a name and its value. Only after one that `assigns` is an ordinary word taken for a secret. */
const LINKS = [
  // password: str = "…"     var password string = "…"
  { assigns: true, pattern: sticky(`${NAME_END}${TYPE} {0,80}= {0,80}(?=[bru@]?${QUOTE})[bru@]?`) },
  // password: |  and the value on the next line
  { assigns: true, pattern: sticky(`${NAME_END}: {1,80}[|>][+-]?${BREAK}`) },
  // password = …     'password' => …     ${PASSWORD:-…}
  { assigns: true, pattern: sticky(String.raw`${NAME_END}${BLANKS}(?::[=-]|=>|\?=|<-|[:=])(?:\*\* )?${BLANKS}`) },
  // <password>…     <key>password</key><string>…
  {
    assigns: true,
    pattern: sticky(
      String.raw`(?:</key>(?:${BREAK})?<string|${QUOTE})?>(?:<!\[CDATA\[)?(?=[^<\n]{1,200}</|[^<\s]{200})`,
    ),
  },
  // name: PASSWORD, value: …
  {
    assigns: true,
    pattern: sticky(`(?:${QUOTE})?[,;]?(?:${BREAK})?(?:${QUOTE})?(?:value|default)(?:${QUOTE})?${BLANKS}[:=]${BLANKS}`),
  },
  // password = Secret("…")     the value on the next line
  { assigns: false, pattern: sticky(`${NAME_END}${TYPE}${BLANKS}(?::=|[:=])(?:${BREAK})?${WRAPPER}(?=${QUOTE})`) },
  // define("PASSWORD", "…")     setPassword("…")     env.PASSWORD || "…"
  { assigns: false, pattern: sticky(String.raw`${NAME_END}${BLANKS}(?:[,(]|\|\||\?\?|or )${BLANKS}(?=${QUOTE})`) },
  // --password …     ENV PASSWORD …     the password is …     | password | … |
  {
    assigns: false,
    pattern: sticky(String.raw`${NAME_END}(?:[ \t]|\\{1,4}t)${BLANKS}(?:(?:is:?|to|--body|--value|-b|\|) ${BLANKS})?`),
  },
];

/** A value is judged by this much of its start, so that the work at each name is bounded. */
const JUDGED_LENGTH = 200;
/** A quoted value that is longer than that matches with its opening quote alone, and is read as a bare one. */
const QUOTED = sticky(String.raw`(${QUOTE})(?:([^\n]{1,${JUDGED_LENGTH - 1}}?)(?:\1|$|(?=\n)))?`);
const BARE_CHARACTER = String.raw`[^\s"'\x60\\,;()<>[\]{}]`;
const BARE = sticky(`${BARE_CHARACTER}{1,${JUDGED_LENGTH}}`);
const REST_OF_VALUE = sticky(`${BARE_CHARACTER}*`);
const MIN_LENGTH = 6;
const NOT_A_VALUE =
  /^(?:\[redacted|\$[{(]|\$[A-Za-z_]+$|\$[A-Z_\d]+$|[{<=:>/]|%[\w(]{1,40}[%)]|~\/|\.{1,3}\/|--|https?:\/\/)|\$\{|^[*x.…]+$/;
/** A name in code, and not a value: `config.apiKey`, `process.env.TOKEN`. */
const CODE_REFERENCE = /^[!&*@]{0,2}[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)+[;,!]?$/;
const ABOUT_PASSWORDS = /passw|secret|token|\b(?:required|invalid|must|enter|your|the|is|not)\b/i;
const KEYWORD =
  /^(?:string|boolean|number|object|unknown|undefined|required|optional|password|secret|inherit|missing|hidden)$/;

export function isCodeReference(value: string): boolean {
  return value.length < 60 && CODE_REFERENCE.test(value) && value.replace(/\D/g, "").length < 3;
}

/** Whether a text changes between letters, digits and signs more often than names and words do. */
function looksRandom(value: string): boolean {
  if (!/^[!-~]{8,}$/.test(value) || /\/[\w.-]{1,80}\.[a-z]{1,4}$/.test(value)) return false;
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+|[!@#$%^&*+]/g) ?? [];
  return pieces.length >= 4 && pieces.length * (/[\d!@#$%^&*+]/.test(value) ? 4 : 3) >= value.length;
}

/** Such as `hunter22` and `tr0ub4dor-and-3`: what people choose. */
const looksChosen = (value: string): boolean =>
  /^\S{7,}$/.test(value) && /[A-Za-z]/.test(value) && /\d|[!@#%^]./.test(value);

interface Candidate {
  name: string;
  value: string;
  quoted: boolean;
  assigns: boolean;
  /** What follows the value. */
  next: string;
}

function isSecret({ name, value, quoted, assigns, next }: Candidate): boolean {
  if (value.length < MIN_LENGTH || (NOT_A_VALUE.test(value) && !/^\/[\w+/]{30,}=*$/.test(value))) return false;
  if (isCodeReference(value) || (!quoted && /^[([]/.test(next))) return false;
  if (looksRandom(value) || (assigns && value.length === JUDGED_LENGTH && !/\s/.test(value))) return true;
  const isPassword = PASSWORD_NAME.test(name);
  if (!assigns) return isPassword && (looksChosen(value) || (quoted && name === "PASSWORD"));
  if (!CERTAIN_NAME.test(name)) return /^(?:pass|pw|secret.?key)/i.test(name) && looksChosen(value);
  if (quoted && /\s/.test(value)) return isPassword && /^\w/.test(value) && !ABOUT_PASSWORDS.test(value);
  if (value.length < 8 && !isPassword) return false;
  if (quoted) return !KEYWORD.test(value);
  if (/[\d!@#%^-]/.test(value)) return true;
  return isPassword && /^[a-z]+$/.test(value) && !KEYWORD.test(value) && /^(?:$|[\r\n\\<])/.test(next);
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function valueAfter(name: string, text: string, nameEnd: number): FoundSecret | undefined {
  for (const { pattern, assigns } of LINKS) {
    if (!matchAt(pattern, text, nameEnd)) continue;
    const [, quote = "", quotedValue] = matchAt(QUOTED, text, pattern.lastIndex) ?? [];
    const start = pattern.lastIndex + quote.length;
    // In a URL or a form, `&` starts the next field.
    const value = quotedValue ?? matchAt(BARE, text, start)?.[0].split(/&(?=[\w-]{1,40}=)/)[0] ?? "";
    const next = text.charAt(start + value.length);
    if (isSecret({ name, value, quoted: quote !== "", assigns, next })) {
      const rest = value.length < JUDGED_LENGTH ? "" : matchAt(REST_OF_VALUE, text, start + value.length)?.[0];
      return { secret: value + rest, start };
    }
  }
  return undefined;
}

/** In order, and none inside another. */
export function findNamedSecrets(text: string): FoundSecret[] {
  const found: FoundSecret[] = [];
  for (let match = matchAt(NAME, text, 0); match; match = NAME.exec(text)) {
    const [name, rest = ""] = match;
    if (!NAME_GOES_ON.test(rest) || ABOUT_A_SECRET.test(rest)) {
      NAME.lastIndex -= rest.length;
      continue;
    }
    const value = valueAfter(name, text, NAME.lastIndex);
    if (!value) continue;
    found.push(value);
    NAME.lastIndex = value.start + value.secret.length;
  }
  return found;
}

/** Whether a key of structured data marks its value as a secret. */
export function isSecretField(key: string, value: string): boolean {
  if (value.length < 8 || value.startsWith("[redacted")) return false;
  if (CERTAIN_NAME.test(key) || /^(?:authorization|(?:set-)?cookie)$/i.test(key)) return true;
  return matchAt(NAME, key, 0) !== null && findNamedSecrets(`${key}="${value}"`)[0]?.start === key.length + 2;
}
