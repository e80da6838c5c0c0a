import fs from "node:fs";
import path from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { fingerprint, json, runProcess } from "./support/cli.js";
import { AGENTS, installOf, PLANTED } from "./support/installs.js";

const CASES = Object.keys(AGENTS).flatMap((name) => [
  [name, "healthy"],
  [name, "broken"],
]);

describe.each(CASES)("a %s install that is %s", (name, state) => {
  const broken = state === "broken";

  test("every command answers, shows no credential and changes no file", async () => {
    const { home, options, ref, settings } = installOf(name, { broken });
    const before = fingerprint(home);
    const answers = [];
    const ask = async (...args) => answers[answers.push(await json(home, args, options)) - 1];

    const [report] = (await ask("check", name)).runtimes;
    const detailsOf = (layer) => report.checks.flatMap((check) => (check.layer === layer ? check.detail : [])).join();
    expect(detailsOf("binary")).toContain("1.2.3");
    expect(detailsOf("auth")).toContain(AGENTS[name].provider);
    expect(detailsOf("variables")).toContain(AGENTS[name].variable);
    if (broken) {
      expect(report.first_failure).toMatchObject({ layer: "settings", confidence: "high" });
      expect(report.first_failure.detail).toMatch(new RegExp(`^${settings}:\\d+:\\d+: `));
    } else {
      expect(report.first_failure).toBeNull();
      expect(detailsOf("model")).toMatch(/m1 .*base URL https:\/\/gateway\.example\/v1 /);
      expect(detailsOf("mcp")).toMatch(/^1 found, 1 enabled, 0 untrusted, 0 invalid/);
    }
    expect((await ask("fix", name)).fixes).toHaveLength(broken ? 1 : 0);
    expect((await ask("lock", ref)).classification).toBe("no_owner");
    expect((await ask("evidence", ref)).streams.length).toBeGreaterThan(1);
    expect((await ask("trace", ref)).runs).toHaveLength(1);
    expect((await ask("resumable", ref)).problems.some(({ kind }) => kind === "settings_invalid")).toBe(broken);

    const exported = fs.readFileSync((await ask("export", ref, "--out", `${home}.json`)).path, "utf8");
    expect(JSON.parse(exported).sessions.length).toBeGreaterThan(1);
    const archive = unzipSync(fs.readFileSync((await ask("bundle", ref, "--out", `${home}.zip`)).path));
    expect(strFromU8(archive["report.md"]).includes(path.basename(settings).concat(":"))).toBe(broken);

    const isolated = runProcess(
      home,
      ["isolate", name, "--", "sh", "-c", `${AGENTS[name].program}; env; ls -R ~/.config`],
      options,
    );
    expect(isolated.stderr).toMatch(/^Your real .* settings are neither read nor changed/);
    expect(isolated.stdout).toContain("1.2.3");
    expect(isolated.stdout).not.toContain(path.basename(settings));

    const everything = [
      JSON.stringify([answers, isolated]),
      exported,
      ...Object.values(archive).map((file) => strFromU8(file)),
    ];
    for (const secret of PLANTED) expect(everything.join()).not.toContain(secret);
    expect(fingerprint(home)).toBe(before);
  });

  test("fix --apply leaves the healthy file, with its mode, comments and unknown keys", async () => {
    const { home, options, settings, healthyText } = installOf(name, { broken });
    const before = fs.readFileSync(settings, "utf8");
    fs.chmodSync(settings, 0o640);
    const { applied, fixes } = await json(home, ["fix", name, "--apply"], options);
    expect(applied).toBe(broken);
    expect(fixes.map(({ backup }) => fs.readFileSync(backup, "utf8"))).toEqual(broken ? [before] : []);
    expect(fs.readFileSync(settings, "utf8")).toBe(healthyText);
    expect(fs.statSync(settings).mode & 0o777).toBe(0o640);
  });
});
