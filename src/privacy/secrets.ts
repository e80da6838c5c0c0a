import { type FoundSecret, findNamedSecrets, isCodeReference, isSecretField } from "./named-secrets.js";
import { SECRET_RULES, type SecretRule } from "./secret-rules.js";

const MIN_SECRET_LENGTH = 8;
const REDACTED = "[redacted";
const PLACEHOLDER = /example|placeholder|your[_-]|x{6}|\*{4}|0{12}|^\$[{(A-Z_]|^<.*>$|^\{\{|^%\w+%$/i;
/** A colour code as `grep --color` and `jq -C` write them, raw or as JSON and programs spell it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
const COLOR_CODE = /(?:\x1b|\\{1,4}(?:u001[bB]|x1[bB]|033))\[[\d;:]{0,40}[mK]/g;
const ESCAPE_BEFORE = /(?:\\[nrt]|%[0-9A-F]{2}|\\u[0-9a-f]{4}|\[[\d;]*m)$/i;

/** Ids, times and plain names, which are most of what is printed. No rule matches any of them. */
const HARMLESS = /^(?:[0-9a-f:.TZ-]+|[A-Za-z]{1,11}|(?![sr]k_|gh|github)[a-z_]{1,28})$/;
/** A session's ref or a finding's signature. Its colons part no name from a value, whatever word stands before one. */
const OWN_ID = /^(?:proj:[\w.-]+:\w{20,26}|[\w.-]+:[a-z_]+:[\w-]+:(?:[0-9a-f]{12}|\d{4}-W\d\d))[.:]?$/;
/** Every rule as one expression: most text fails this one test and meets no other. */
// Linear: it is a choice among the rules, each of which is checked.
const ANY_RULE = new RegExp(SECRET_RULES.map((rule) => rule.pattern.source).join("|"), "i");
let isCompiled = false;
const CERTAIN_RULES = SECRET_RULES.filter((rule) => rule.markers);
const SHAPE_RULES = SECRET_RULES.filter((rule) => rule.byShape);

const MIN_KEY_RUN = 20;
const MARKER_REACH = 240;
const KEY_CHARACTERS = Uint8Array.from({ length: 256 }, (_, code) => Number(/[\w+-]/.test(String.fromCharCode(code))));
const CREDENTIAL_MARKERS = CERTAIN_RULES.flatMap((rule) => rule.markers ?? []);
const LONGEST_MARKER = Math.max(...CREDENTIAL_MARKERS.map(({ length }) => length));
const ANY_MARKER = new RegExp(CREDENTIAL_MARKERS.map((marker) => marker.replaceAll(".", "\\.")).join("|"));

function matchesAnyRule(text: string): boolean {
  // ANY_RULE is slow to compile, and V8 compiles it twice unless the first text that it meets is long.
  if (!isCompiled) ANY_RULE.test(" ".repeat(1000));
  isCompiled = true;
  return ANY_RULE.test(text);
}

/** A prefix in the middle of a word, as in `task-ant-…` or in base64, starts no key. */
function startsWord(text: string, index: number): boolean {
  return !/[A-Za-z0-9]/.test(text[index - 1] ?? "") || ESCAPE_BEFORE.test(text.slice(Math.max(0, index - 12), index));
}

function* matchesOf(rule: SecretRule, text: string): Generator<FoundSecret> {
  for (const match of text.matchAll(rule.pattern)) {
    const value = match[1] ?? match[2];
    if (value === undefined) {
      if (match[0].startsWith("-") || startsWord(text, match.index)) yield { secret: match[0], start: match.index };
    } else if (!value.startsWith(REDACTED) && !value.startsWith("${") && !isCodeReference(value)) {
      yield { secret: value, start: match.index + match[0].lastIndexOf(value) };
    }
  }
}

const mayHaveColor = (text: string): boolean => text.includes("\x1b") || text.includes("\\u001b[");

/** A code before a key's prefix becomes a space if it was all that parted the key from a word. */
function withoutColor(text: string): string {
  return text.replace(COLOR_CODE, (code: string, index: number) => {
    const after = text.slice(index + code.length, index + code.length + 20);
    return after.search(ANY_MARKER) === 0 && !startsWord(text, index) ? " " : "";
  });
}

function hide(text: string, kind: string, secrets: Iterable<FoundSecret>): string {
  let redacted = "";
  let copied = 0;
  for (const { secret, start } of secrets) {
    redacted += `${text.slice(copied, start)}${REDACTED} ${kind}]`;
    copied = start + secret.length;
  }
  return redacted + text.slice(copied);
}

function outsideOwnIds(text: string, found: FoundSecret[]): FoundSecret[] {
  const ids = found.length > 0 ? [...text.matchAll(/[\w.:-]+/g)].filter(([word]) => OWN_ID.test(word)) : [];
  const isInId = new Uint8Array(ids.length > 0 ? text.length : 0);
  for (const { index, 0: id } of ids) isInId.fill(1, index, index + id.length);
  return found.filter(({ start }) => !isInId[start]);
}

function applyRules(rules: readonly SecretRule[], text: string): string {
  if (!matchesAnyRule(text)) return text;
  return rules.reduce((result, rule) => hide(result, rule.kind, matchesOf(rule, result)), text);
}

function redactPlain(text: string): string {
  const rest = applyRules(SECRET_RULES, text);
  return hide(rest, "secret value", outsideOwnIds(rest, findNamedSecrets(rest)));
}

/**
 * Replaces each secret by the name of its kind. To cut a text too, use `shorten`.
 * Colour codes can split a secret or part it from its name, so a text with a secret loses them.
 */
export function redactSecrets(text: string): string {
  if (text.length < MIN_SECRET_LENGTH || HARMLESS.test(text)) return text;
  const plain = text.includes("[") ? withoutColor(text) : text;
  const redacted = redactPlain(plain);
  return redacted === plain ? text : redacted;
}

/** In structured data the key can be all that marks a value as secret. */
export function redactUnderKey(key: string, value: string): string {
  return isSecretField(key, value) ? `${REDACTED} secret value]` : value;
}

/**
 * Every credential has a long run of key characters, with its marker in or shortly before it. Looking for such runs
 * from their far end skips most of a text, which a regular expression cannot do.
 */
function mayHoldCredential(raw: string): boolean {
  const text = mayHaveColor(raw) ? withoutColor(raw) : raw;
  const { length } = text;
  let searched = 0;
  for (let end = MIN_KEY_RUN; end <= length; ) {
    let start = end;
    while (end - start < MIN_KEY_RUN && KEY_CHARACTERS[text.charCodeAt(start - 1) & 0xff] === 1) start--;
    if (end - start < MIN_KEY_RUN) end = start + MIN_KEY_RUN;
    else {
      while (end < length && KEY_CHARACTERS[text.charCodeAt(end) & 0xff] === 1) end++;
      if (ANY_MARKER.test(text.slice(Math.max(searched, start - MARKER_REACH), end))) return true;
      searched = Math.max(0, end - LONGEST_MARKER);
      end += MIN_KEY_RUN;
    }
  }
  return false;
}

/** For stored data, in which anything may stand before a string. */
export function holdsCredential(data: string): boolean {
  return mayHoldCredential(data) && CERTAIN_RULES.some(({ pattern }) => data.search(pattern) >= 0);
}

/** For text that the tool made itself, in which a word such as "secret" announces no value. */
export function redactKeys(text: string): string {
  if (text.length < MIN_SECRET_LENGTH || HARMLESS.test(text)) return text;
  return applyRules(SHAPE_RULES, text);
}

/** For the name of a tool, a model or a server. Few could hold a key, and the rules are slow to compile. */
export const redactName = (name: string): string => (/[A-Za-z0-9]{16}/.test(name) ? redactSecrets(name) : name);

/** Credentials whose shape leaves no doubt. Placeholders from documentation are not among them. */
export function findCredentials(raw: string): { kind: string; secret: string }[] {
  if (!mayHoldCredential(raw)) return [];
  const text = withoutColor(raw);
  // A pattern is compiled when it is first used, and most are never needed.
  return CERTAIN_RULES.filter(({ markers }) => markers?.some((marker) => text.includes(marker))).flatMap((rule) =>
    [...matchesOf(rule, text)]
      .filter(({ secret }) => !PLACEHOLDER.test(secret.slice(0, 120)))
      .map(({ secret }) => ({ kind: rule.kind, secret })),
  );
}
