// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are other languages' code
import fc from "fast-check";
import { expect, test } from "vitest";
import { safeData } from "../src/privacy/gate.ts";
import { findCredentials, redactSecrets } from "../src/privacy/secrets.ts";
import { CERTAIN } from "./support/credentials.js";

const SEEDED = { seed: 17, numRuns: 3000 };
const NAMES = [
  "password",
  "db password",
  "db pass",
  "api key",
  "api token",
  "client secret",
  "secret key base",
  "aws secret access key",
  "client key data",
  "smtp passwd",
  "auth token prod",
];
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const CASES = [
  (words) => words.join("_"),
  (words) => words.join("-"),
  (words) => words.join("_").toUpperCase(),
  ([first, ...rest]) => first + rest.map(capital).join(""),
];
/** N is the name, V the value, Q a quote, and ~ a run of spaces. */
const FORMS = [
  "N~=~QVQ",
  "N:~V",
  "N~=~V",
  "N=V",
  "QNQ:~QVQ,",
  "<N>V</N>",
  "QNQ~=>~QVQ",
  "define(QNQ, QVQ);",
  "N := QVQ",
  "N: str = QVQ",
  "const N: &'static str = QVQ;",
  "var N string = QVQ",
  "char N[] = QVQ;",
  "#define N QVQ",
  "os.environ[QNQ] = QVQ",
  "os.getenv(QNQ, QVQ)",
  "process.env.N || QVQ",
  "N = SecretStr(QVQ)",
  "N =\n~QVQ",
  "ENV N V",
  "${N:-V}",
  "N ?= V",
  "N: >-\n~V",
  "- name: N\n~value: V",
  "{QnameQ: QNQ, QvalueQ: QVQ}",
  "<add key=QNQ value=QVQ/>",
  "<key>N</key>\n\t<string>V</string>",
  "tool --N V",
  "tool --N=V",
  "aws configure set N V",
  "gh secret set N --body QVQ",
  "**N**: V",
  "| N | V |",
  "the N is V",
  "CREATE USER a WITH PASSWORD 'V';",
  "CREATE USER a IDENTIFIED BY 'V';",
  "_auth=V",
  "docker login -u me -p V registry.test",
  "echo V | docker login -u me --password-stdin",
  "sshpass -p V ssh host.test",
  "redis-cli -h db -a V",
  "https://V@host.test/a.git",
];

const secret = fc.stringMatching(/^(?:[A-Z][a-z]{1,2}\d){6,12}$/);
const planted = fc
  .record({
    form: fc.constantFrom(...FORMS),
    name: fc.tuple(fc.constantFrom(...NAMES), fc.constantFrom(...CASES)).map(([name, spell]) => spell(name.split(" "))),
    quote: fc.constantFrom('"', "'"),
    spaces: fc.integer({ min: 1, max: 24 }),
    value: secret,
  })
  .map(({ form, name, quote, spaces, value }) => {
    const parts = { N: name, V: value, Q: quote, "~": " ".repeat(spaces) };
    return { value, text: form.replace(/ENV|IDENTIFIED|[NVQ~]/g, (part) => parts[part] ?? part) };
  });
const colored = (text, from, to) =>
  `${text.slice(0, from)}\x1b[01;31m\x1b[K${text.slice(from, to)}\x1b[m\x1b[K${text.slice(to)}`;

test("a value beside a telling name is hidden in any syntax, plain, coloured or JSON-escaped", () => {
  const property = fc.property(planted, fc.nat(40), fc.nat(20), ({ text, value }, from, length) => {
    const painted = colored(text, from, from + length);
    for (const form of [text, `a\n${text}\nb`, JSON.stringify(text), painted, JSON.stringify(painted)]) {
      const redacted = redactSecrets(form);
      expect(redacted).toContain("[redacted");
      for (const piece of [value.slice(0, 8), value.slice(-8)]) expect(redacted).not.toContain(piece);
      expect(redactSecrets(redacted)).toBe(redacted);
    }
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['password = "correct horse battery staple"', "horse"],
  ["POSTGRES_PASSWORD: lanternfish\n", "lanternfish"],
  ["DB_PASS: hunter22", "hunter22"],
  ["<password>marmalade</password>", "marmalade"],
  ["ALTER ROLE a PASSWORD 'marmalade'", "marmalade"],
  ["password: p@ss&w0rd!x", "w0rd"],
])("a password that a person chose is hidden: %s", (text, piece) => expect(redactSecrets(text)).not.toContain(piece));

test("a key of structured data is a telling name too", () => {
  const value = "Zq7Lm2Vb9Nc4Rt6Yh1";
  expect(JSON.stringify(safeData({ DB_PASS: value, secret_key_base: value }))).not.toContain(value);
});

test("colour inside or beside a credential does not hide it from the finding", () => {
  for (const { text } of Object.values(CERTAIN)) {
    for (const form of [colored(text, 0, 3), colored(text, 6, 18), `key\x1b[32m${text}\x1b[0m`])
      expect(findCredentials(form), form).toEqual(findCredentials(text));
  }
});

test.each([
  "password: string;\n  token: AccessToken | undefined\n  secret: Optional[str] = None",
  'const fields = ["password", "username", "api_key", "created_at"];',
  'password: "Password is required", token_type: "bearer-token", tokenizer = "cl100k_base"',
  "password = hashPassword(input2); apiKey: config.apiKey, secret: ${{ secrets.DEPLOY }}",
  "max_tokens: 128000000, secretName: tls-cert-2026, password_file: /run/secrets/db1",
  "PASS src/cart2.test.js, the token expires in 3600s, --password-stdin registry1.test",
  "\x1b[32mpassword\x1b[0m: string",
])("ordinary code stays readable: %s", (text) => expect(redactSecrets(text)).toBe(text));

test.each(["client-key-data: V", 'secret = "V"', "<token>V</token>"])("a long value is hidden whole: %s", (form) => {
  expect(redactSecrets(form.replace("V", "Zq7Lm2Vb9N".repeat(1000)))).toBe(
    form.replace("V", "[redacted secret value]"),
  );
});
