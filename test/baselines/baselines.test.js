import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { json, put, run, tempDir } from "../support/cli.js";
import { ask, claudeRecords, logPath, say, sh, times } from "../support/sessions.js";
import { cut, hookFailure, RECORDS, refused, timedOut } from "./story.js";

const stored = (name) => `${import.meta.dirname}/${name}.json`;
const turn = (...steps) => claudeRecords([ask(), ...steps, say()]);

function homeOf(records) {
  const home = tempDir();
  put(logPath(home, "claude-code"), records);
  return home;
}

describe("a stored baseline", () => {
  test.each([
    // That release did not know recurring errors, and the next wrote no usable signature for a secret.
    ["d4fc5a4", ["recurring_error"]],
    ["0bdfd3e", ["secret_exposure"]],
    ["with-cases", []],
  ])("%s hides what it hid", async (name, left) => {
    const { findings, baseline } = await json(homeOf(RECORDS), ["diagnose", "--all", "--baseline", stored(name)]);
    expect(findings.map(({ category }) => category)).toEqual(left);
    expect(baseline.hidden).toBe(9 - left.length);
  });

  test("has the signatures and cases that are written today", async () => {
    const { baseline } = await json(homeOf(RECORDS), ["diagnose", "--all", "--write-baseline", "known.json"]);
    const idsIn = (file) =>
      JSON.parse(fs.readFileSync(file)).findings.map(({ signature, cases }) => [signature, cases]);
    expect(idsIn(baseline.written)).toEqual(expect.arrayContaining(idsIn(stored("with-cases"))));
  });

  test("of the first release hides no other hook", async () => {
    const home = homeOf([...turn(), ...times(2, () => hookFailure("sh .claude/hooks/lint.sh"))]);
    expect((await json(home, ["diagnose", "--all", "--baseline", stored("d4fc5a4")])).findings).toHaveLength(1);
  });
});

test("every bundled check has an id, so that a new title changes no signature", () => {
  const built = JSON.parse(fs.readFileSync(`${import.meta.dirname}/../../dist/runbooks.json`));
  for (const { text, runbook } of Object.values(built))
    for (const { id } of runbook.checks) expect(text).toContain(`id: ${id}`);
});

describe("a baseline hides the cause that it names, and no other", () => {
  const hooks = (...commands) => [...turn(), ...commands.flatMap((one) => times(2, () => hookFailure(one)))];
  const push = refused("git push");

  async function leftBy(known, later) {
    const { baseline } = await json(homeOf(known), ["diagnose", "--all", "--write-baseline", "known.json"]);
    const { findings } = await json(homeOf(later), ["diagnose", "--all", "--baseline", baseline.written]);
    return findings.map(({ description }) => description);
  }

  test.each([
    ["the same refusal with other arguments", turn(push), turn(refused("cd web && git push origin main | tail -1"))],
    ["the same hook", hooks("sh a/guard.sh"), hooks("sh a/guard.sh")],
    ["fewer of the same", turn(push, refused("npm publish")), turn(refused("npm publish"))],
  ])("%s stays hidden", async (_, known, later) => {
    expect(await leftBy(known, later)).toEqual([]);
  });

  test.each([
    ["a later refusal", turn(push), turn(push, refused("npm publish")), "`npm publish`"],
    ["a refusal chained to it", turn(push), turn(refused("git push && npm publish")), "`git push`"],
    ["another subcommand", turn(refused("terraform plan")), turn(refused("terraform destroy")), "`terraform`"],
    ["a hook of the same name", hooks("sh a/guard.sh"), hooks("sh a/guard.sh", "sh b/guard.sh"), "`guard.sh`"],
    ["a later cut", turn(cut("docker logs a")), turn(cut("docker logs a"), cut("kubectl get all")), "2 results"],
    [
      "a timeout beside one that is known",
      turn(times(3, () => timedOut("npm run e2e"))),
      turn(...times(3, () => timedOut("npm run e2e")), timedOut("cargo build")),
      "`cargo build`",
    ],
    [
      "another loop",
      turn(times(3, () => sh("make a", "no", 2))),
      turn(...times(3, () => sh("make a", "no", 2)), ...times(3, () => sh("make b", "no", 2))),
      "`make b`",
    ],
  ])("%s is reported", async (_, known, later, words) => {
    expect(await leftBy(known, later)).toEqual([expect.stringContaining(words)]);
  });

  test.each([
    ["kubectl -n prod get pods", "kubectl -n prod delete pods"],
    ["terraform -chdir=x plan", "terraform -chdir=x destroy"],
    ["git push", "git push --force"],
    ["git push origin main", "git push origin :main"],
    ["rm tmp.txt", "rm data.db"],
    ["cat README.md", "cat .env"],
    ["npm test", "npm test && cat .env"],
    ["npm install", "sudo npm install"],
    ["echo a > notes", "echo a > .bashrc"],
  ])("a refusal of %j does not hide one of %j", async (known, later) => {
    expect(await leftBy(turn(refused(known)), turn(refused(later)))).toHaveLength(1);
  });

  test("new damage in a log is reported", async () => {
    const home = homeOf(turn(sh("ls")));
    const damage = () => fs.appendFileSync(logPath(home, "claude-code"), "garbage\n");
    const gate = async () => (await run(home, ["--all", "--baseline", "known.json", "--fail-on", "low"])).status;
    damage();
    await json(home, ["--all", "--write-baseline", "known.json"]);
    expect(await gate()).toBe(0);
    damage();
    expect(await gate()).toBe(3);
  });

  test("written again, it keeps what it hid", async () => {
    const home = homeOf(RECORDS);
    await json(home, ["--all", "--baseline", stored("d4fc5a4"), "--write-baseline", "known.json"]);
    expect((await json(home, ["--all", "--baseline", "known.json"])).findings).toEqual([]);
  });
});
