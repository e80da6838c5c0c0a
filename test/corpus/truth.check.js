import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { AGENTS } from "../../src/agents/registry.ts";
import { FIXTURES, fingerprint, homeWith, json, truthOf } from "../support/cli.js";

const MISLABELLED = {
  // It is healthy only while it runs, and this copy is a day old with a free lease.
  "serf/evener-ok-torn-tails": { healthy: false },
};

// Their scripts put five minutes between two records of a turn, which is a low `stall`.
const PAUSED = /^serf\/(?:\w+-ok-tree|serf-ok-watches|\w+-watch-runaway)$/;

const scenarios = AGENTS.flatMap(({ name: agent }) =>
  fs.readdirSync(path.join(FIXTURES, agent)).map((name) => `${agent}/${name}`),
).filter((scenario) => fs.existsSync(path.join(FIXTURES, scenario, "truth.json")));

const known = (figures) => Object.fromEntries(Object.entries(figures).filter(([, value]) => value !== null));

test.each(scenarios)("%s", async (scenario) => {
  const truth = { ...truthOf(scenario), ...MISLABELLED[scenario] };
  const home = homeWith(scenario);
  const before = fingerprint(home);
  const { findings: all, sessions, totals } = await json(home, ["diagnose", "--all"]);
  const findings = all.filter((one) => !(PAUSED.test(scenario) && one.category === "stall" && one.severity === "low"));

  const found = new Set(
    findings.map((finding) => finding.category).filter((category) => !truth.allowed.includes(category)),
  );
  expect([...found].sort()).toEqual(truth.categories.toSorted());
  if (truth.healthy) expect(findings).toEqual([]);
  const session = sessions.find(({ id }) => id === truth.session);
  for (const key of ["runtime", "tool_calls", "tool_errors"]) {
    if (truth[key] != null) expect(session[key], key).toEqual(truth[key]);
  }
  if (truth.tokens) expect(session.tokens).toMatchObject(known(truth.tokens));
  if (truth.children != null) expect(session.children).toHaveLength(truth.children);
  if (truth.tokens_all_sessions) expect(totals.tokens).toMatchObject(known(truth.tokens_all_sessions));
  expect(fingerprint(home)).toBe(before);
});
