// Redaction hides what a log holds, and never changes what the tool made.
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { madeHere, safeData, safeText } from "../src/privacy/gate.ts";
import { json, put, run, tempDir } from "./support/cli.js";
import { CERTAIN } from "./support/credentials.js";
import { ask, homeTelling, recordsOf, say, sh } from "./support/sessions.js";

const TOKEN = CERTAIN.github.text;

test("no ref and no signature is taken for a secret, alone or in a sentence", () => {
  const telling = fc.constantFrom("pW", "pass", "token", "secret", "auth", "api-key", "credentials");
  const bucket = fc.tuple(telling, fc.stringMatching(/^[A-Za-z0-9]{0,8}$/)).map((parts) => parts.join(""));
  const id = fc.stringMatching(/^0[A-Za-z0-9]{21}$/);
  const scope = fc.oneof(fc.stringMatching(/^[0-9a-f]{12}$/), fc.constant("2026-W07"));
  const ref = fc.tuple(bucket, id).map(([name, session]) => `proj:home-${name}:${session}`);
  const signature = fc.tuple(telling, scope).map(([word, end]) => `${word}-leak:secret_exposure:the-${word}:${end}`);
  const isKept = (made) => [made, `See ${made} --range 1-4.`].every((text) => safeText(text) === text);
  fc.assert(fc.property(fc.oneof(ref, signature), isKept), { seed: 1, numRuns: 500 });
});

test("a call's argument is redacted, though it has the name of a finding's field", () => {
  expect(safeData({ signature: "password=Zq8hunter2Xy1", signatures: [{ password: "Zq8hunter2Xy1" }] })).toEqual({
    signature: "password=[redacted secret value]",
    signatures: [{ password: "[redacted secret value]" }],
  });
});

test("a key is hidden even in what the tool made, and a copy of that is checked in full", () => {
  const made = madeHere({ key: TOKEN, advice: "password=from-the-vault-2" });
  expect(safeData(made)).toEqual({ key: "[redacted GitHub token]", advice: made.advice });
  expect(safeData({ ...made }).advice).toBe("password=[redacted secret value]");
});

test("a secret's finding, in a bucket with a telling name, can be shown and put in a baseline", async () => {
  const home = tempDir();
  const records = recordsOf("serf", [ask(`Use ${TOKEN}`), say()]);
  const [bucket, id] = ["shop-pWWIFg0KHI", records[0].session_id];
  put(`${home}/.local/state/evener/projects/${bucket}/sessions/${id}.transcript.jsonl`, records);
  const { findings, sessions } = await json(home, ["--all", "--write-baseline", "known.json"]);
  expect([sessions[0].ref, ...findings[0].evidence.sessionRefs]).toEqual(Array(2).fill(`proj:${bucket}:${id}`));
  const shown = await run(home, findings[0].evidence.doctorCommand.split(" ").slice(1));
  expect(shown).toMatchObject({ status: 0, stdout: expect.not.stringContaining(TOKEN) });
  expect((await json(home, ["--all", "--baseline", "known.json"])).findings).toEqual([]);
});

test("a runbook's own words stay, and the log's words in them are redacted", async () => {
  const home = homeTelling([ask(), sh(`${TOKEN} deploy`), say()], ["claude-code"]);
  const check = {
    title: "Password: checked-in-2 is used",
    category: "deploy",
    severity: "low",
    match: { command: "* deploy" },
    all: [{ metric: "match.count", op: ">=", value: 1 }],
    signature: "token:{session}",
    description: "It ran {match.subject}.",
    next_action: "Set API_KEY=from-the-vault-2 first.",
  };
  const yaml = `audit:\n  - ${JSON.stringify(check)}`;
  put(`${home}/.config/agent-doctor/runbooks/own.md`, `# Own\n\n## CLASSIFY\n\n\`\`\`yaml\n${yaml}\n\`\`\`\n`);
  const { findings, sessions, baseline } = await json(home, ["--all", "--category", "deploy", "--write-baseline", "b"]);
  const signature = `token:${sessions[0].id}`;
  expect(findings).toMatchObject([
    { title: check.title, nextAction: check.next_action, signature, description: "It ran [redacted GitHub token]." },
  ]);
  expect(fs.readFileSync(baseline.written, "utf8")).toContain(signature);
});
