import fs from "node:fs";
import Ajv from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { JSON_SCHEMAS } from "../src/runbooks/json-schemas.ts";
import { filesUnder, homeWith, json, ROOT } from "./support/cli.js";
import { skillPage } from "./support/runbooks.js";

function faultsBy(name) {
  const schema = JSON.parse(fs.readFileSync(`${ROOT}/schemas/${name}.schema.json`, "utf8"));
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
  return (data) => (validate(data) ? [] : validate.errors);
}

test.each(Object.keys(JSON_SCHEMAS))("schemas/%s is what the code validates by", async (name) => {
  await expect(`${JSON.stringify(JSON_SCHEMAS[name], null, 2)}\n`).toMatchFileSnapshot(`../schemas/${name}`);
});

test("real findings fit the finding's schema, and a damaged one does not", async () => {
  const scenarios = [
    "claude-code/settings-invalid-json",
    "claude-code/cache-miss",
    "codex/claim-committed",
    "muse/quota",
    "serf/evener-watch-dropped",
  ];
  const { findings } = await json(homeWith(...scenarios), ["diagnose", "--all"]);
  expect(new Set(findings.map(({ runtime }) => runtime)).size).toBe(4);
  const faultsIn = faultsBy("finding");
  expect(findings.flatMap(faultsIn)).toEqual([]);
  expect(faultsIn({ ...findings[0], severity: "grave" })).not.toEqual([]);
});

test("the documented example fits the schema of a written finding", () => {
  const [example] = JSON.parse(/```json\n(.*?)```/s.exec(skillPage("references/finding-contract.md"))[1]);
  const faultsIn = faultsBy("manual-finding");
  expect(faultsIn(example)).toEqual([]);
  expect(faultsIn({ ...example, evidence: {} })).not.toEqual([]);
});

test("each bundled audit block fits the runbook's schema", () => {
  const blockOf = (file) => parse(/```yaml\n(.*?)```/s.exec(fs.readFileSync(file, "utf8"))[1], { merge: true });
  const faultsIn = faultsBy("runbook");
  expect(filesUnder(`${ROOT}/runbooks`).map(blockOf).flatMap(faultsIn)).toEqual([]);
  expect(faultsIn({ audit: [{ title: "No category" }] })).not.toEqual([]);
});
