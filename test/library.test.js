import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import * as library from "../dist/library/index.js";
import { envFor, homeWith, json, put, ROOT } from "./support/cli.js";
import { LOOPING, SCENARIOS } from "./support/runbooks.js";

test("the documented example runs in another project", () => {
  const home = homeWith(...SCENARIOS);
  const example = put(
    `${home}/app/example.mjs`,
    /```js\n(.*?)```/s.exec(fs.readFileSync(`${ROOT}/docs/library.md`, "utf8"))[1],
  );
  fs.mkdirSync(`${home}/app/node_modules`);
  fs.symlinkSync(ROOT, `${home}/app/node_modules/agent-doctor`);
  const printed = execFileSync(process.execPath, [example], { env: envFor(home), encoding: "utf8" });
  expect(printed).toContain("A call keeps failing the same way");
  expect(printed).toMatch(/^claude-code:5a0d0c3e\S+ said something/m);
});

test("it exports little, and answers as the command line does", async () => {
  expect(Object.keys(library).sort()).toEqual(["DoctorError", "check", "claims", "diagnose"]);
  const home = homeWith(...SCENARIOS);
  const where = { home, cwd: home, env: envFor(home) };
  expect((await library.diagnose({ ...where, sessions: [LOOPING] })).findings).toEqual(
    (await json(home, ["diagnose", LOOPING])).findings,
  );
  expect(await library.check({ ...where, runtime: "codex" })).toEqual(await json(home, ["check", "codex"]));
});

test("results and errors pass the privacy gate", async () => {
  const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const home = homeWith(...SCENARIOS);
  fs.renameSync(`${home}/.claude`, `${home}/${secret}`);
  const where = { home, cwd: home, env: envFor(home), stateDir: secret };
  const diagnosis = await library.diagnose({ ...where, all: true });
  const error = await library.claims(secret.slice(0, -1).concat("x"), where).catch((thrown) => thrown);
  expect([diagnosis.sessions.length, error instanceof library.DoctorError]).toEqual([3, true]);
  expect(JSON.stringify(diagnosis) + error.message).not.toContain("a1B2c3");
});
