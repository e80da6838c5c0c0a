import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { lintSource } from "@secretlint/core";
import { creator as recommended } from "@secretlint/secretlint-rule-preset-recommend";
import fc from "fast-check";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { safeText } from "../src/privacy/gate.ts";
import { findCredentials, redactSecrets } from "../src/privacy/secrets.ts";
import { shellLine } from "../src/util/shell-quote.ts";
import { cachedText } from "./support/cache.js";
import { binPath, envFor, filesUnder, json, put, run, tempDir } from "./support/cli.js";
import { CERTAIN, CREDENTIALS, LIKELY, leaksIn } from "./support/credentials.js";
import { AGENTS, ask, homeTelling, logPath, read, recordsOf, say, sh, times } from "./support/sessions.js";

const TEXTS = Object.values(CREDENTIALS).map(({ text }) => text);

describe("the rules", () => {
  test.each(Object.entries(CREDENTIALS))("%s is hidden, plain and JSON-escaped", (_, { text }) => {
    for (const form of [
      text,
      `a\n${text}\nb`,
      JSON.stringify(`a\n${text}`),
      JSON.stringify(JSON.stringify({ out: `a\n${text}\n` })),
    ]) {
      expect(leaksIn(form)).not.toEqual([]);
      expect(leaksIn(redactSecrets(form)), form).toEqual([]);
      expect(redactSecrets(redactSecrets(form))).toBe(redactSecrets(form));
    }
  });

  test("a certain shape is found at any place in a text, and a likely one is not a finding", () => {
    for (const [kind, { text }] of Object.entries(CERTAIN)) {
      for (let lead = 0; lead < 45; lead++)
        expect(findCredentials(`${"é ".repeat(lead).slice(0, lead)} ${text}`), kind).toHaveLength(1);
    }
    expect(
      findCredentials(
        Object.values(LIKELY)
          .map(({ text }) => text)
          .join("\n"),
      ),
    ).toEqual([]);
  });

  test("secretlint finds nothing in what is left", async () => {
    const config = { rules: [{ id: "recommended", rule: recommended }] };
    const lint = async (content) =>
      (await lintSource({ source: { content, filePath: "log.txt", contentType: "text" }, options: { config } }))
        .messages;
    expect((await lint(TEXTS.join("\n"))).length).toBeGreaterThan(5);
    expect((await lint(redactSecrets(TEXTS.join("\n")))).map(({ message }) => message)).toEqual([]);
  });

  test.each([
    "019e7d96-c2d9-7753-a8e4-fce4389a9da0 toolu_01WA8xC35VBdmHSamTfmQz7m 0344QWn7UU0kmWIeQtq4ew",
    "commit 3f22f64cdd3476f194a7a0088964c4d43fc70b3a sha512-9pLr4WzB8nYc3HdF6sJg1AeU5tNoXkQm7vT2xK==",
    "const token = await getToken(user); const apiKey = process.env.API_KEY;",
    "function login(password: string, token: AccessToken) { max_tokens = 128000000; }",
    'API_KEY=$(vault read key) TOKEN="$TOKEN" git clone git@host.test:a/b.git https://host.test:8080/a@b',
    "task-ant-colony-optimisation-v2 risk-proj-assessment-2026 npm_config_registry",
  ])("survives: %s", (text) => expect(safeText(text)).toBe(text));

  test("no text makes the rules slow", () => {
    for (const unit of [
      "a",
      "sk-",
      "://a:",
      "token=",
      "-----BEGIN PRIVATE KEY-----",
      "eyJaaaaaaaa",
      "1",
      "curl ",
      "SECRET_A",
      "\\",
    ]) {
      expect(redactSecrets(`password=12345678 ${unit.repeat(30_000)}`)).toMatch(/^password=\[redacted/);
    }
  });
});

/** Every command that shows a session, with the files that it writes. */
async function everyOutput(home, ref, env) {
  const out = (name) => ["--out", path.join(`${home}.out`, name)];
  const shown = [
    ["diagnose", "--all"],
    ["diagnose", ref],
    ["sessions", "--all"],
    ["locate", ref],
    ["tree", ref],
    ["transcript", ref],
    ["transcript", ref, "--full-text"],
    ["transcript", ref, "--health"],
    ["apilog", ref],
    ["jobs", ref],
    ["claims", ref],
    ["evidence", ref],
    ["trace", ref, "--all-runs"],
    ["resumable", ref],
    ["check"],
  ];
  const calls = [
    ...shown.map((args, index) => (index % 2 ? args : [...args, "--json"])),
    ["transcript", ref, "--json"],
    ["diagnose", "--all", "--write-baseline", out("baseline.json")[1]],
    ["export", ref, ...out("export.json")],
    ["export", ref, "--format", "atif", ...out("atif.json")],
    ["export", ref, "--format", "otlp", ...out("otlp.json")],
    ["report", ref, ...out("report.html")],
    ["scan", home],
    ["bundle", ref, ...out("bundle.zip")],
  ];
  const printed = [];
  for (const args of calls) {
    const { status, stdout, stderr } = await run(home, args, { env });
    expect(status, `${args.join(" ")}: ${stderr}`).toBe(0);
    printed.push([args.join(" "), stdout + stderr]);
  }
  const written = [...filesUnder(`${home}.out`), ...filesUnder(`${home}.cache`)].map((file) => {
    expect(fs.statSync(file).mode & 0o077, file).toBe(0);
    if (/[/\\]facts-/.test(file)) return [file, cachedText(file)];
    const bytes = fs.readFileSync(file);
    return [file, Buffer.concat(file.endsWith(".zip") ? Object.values(unzipSync(bytes)) : [bytes]).toString()];
  });
  return { printed, written };
}

describe.each(AGENTS)("%s", (agent) => {
  test("no planted credential or control character reaches any output or file", async () => {
    const token = CERTAIN.github.secret;
    const controls = "\x1b]0;owned\x07\x1b[2J\x9b1m\u202eevil\r";
    const story = [
      ask(`${TEXTS.join("\n")}${controls}`),
      // The padding puts each across the place where previews are cut.
      ...TEXTS.map((text) => sh(`echo ${"x".repeat(40)} ${text}`, `${"y".repeat(175)} ${text}`, 1)),
      ...times(3, () => sh(`./${token} run`, JSON.stringify(TEXTS.join("\n")), 1)),
      ...times(5, () => read(`/keys/${token}/${controls}${token}.pem`)),
      sh("ls", controls, 1, { name: `tool ${controls} ${token}`, model: `${controls} ${token}` }),
      say(`I created ${token}.txt. ${TEXTS.join("\n")}${controls}`),
    ];
    const home = homeTelling(story, [agent]);
    const log = logPath(home, agent);
    fs.writeFileSync(log, fs.readFileSync(log, "utf8").replaceAll("/work/shop", `/work/${token}`));
    const env = {
      ANTHROPIC_API_KEY: CERTAIN.anthropic.secret,
      OPENAI_BASE_URL: `https://u:${LIKELY.urlPassword.secret}@llm.test`,
    };
    const { findings, sessions } = await json(home, ["diagnose", "--all", "--no-cache"]);
    expect(findings.find(({ category }) => category === "secret_exposure").evidence.metrics["secret.count"]).toBe(
      Object.keys(CERTAIN).length,
    );

    const { printed, written } = await everyOutput(home, sessions[0].ref, env);
    for (const [source, text] of [...printed, ...written]) expect(leaksIn(text), source).toEqual([]);
    for (const [source, text] of printed) expect(text, source).not.toMatch(/[^\P{Cc}\n\t]|\p{Bidi_Control}/u);
  });
});

describe("suggested commands", () => {
  test("a shell splits a line back into the same words", () => {
    const word = fc.string({ unit: fc.constantFrom(..."a '\"\\$`!;&|*?~#=(){}\n\t\x1b\u202eé-") });
    const words = fc.sample(word, { seed: 7, numRuns: 300 });
    const line = shellLine(["printf", "%s\\0", ...words]);
    expect(safeText(line)).toBe(line);
    expect(execFileSync("bash", ["-c", line], { encoding: "utf8" }).split("\0").slice(0, -1)).toEqual(words);
  });

  test("one that names a hostile path can be pasted from the screen", async () => {
    const home = tempDir();
    const story = [ask(), ...times(3, () => sh("make", "broken rule", 2)), say()];
    const log = put(path.join(home, "it's $(touch owned) `x` é\x1b[31m;", "log.jsonl"), recordsOf("codex", story));
    const [, pasted] = /See +((?:.*\\\n)*.*)/.exec((await run(home, ["diagnose", log])).stdout);
    const script = `agent-doctor() { ${shellLine([process.execPath, binPath()])} "$@"; }\n${pasted}`;
    expect(execFileSync("bash", ["-c", script], { cwd: home, env: envFor(home), encoding: "utf8" })).toContain(
      "broken rule",
    );
    expect(fs.existsSync(path.join(home, "owned"))).toBe(false);
  });
});
