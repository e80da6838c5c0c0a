// Speed on a home made of people's own sessions, and whether `usage` agrees with ccusage there.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { clearCache, doctor, node, race, ratio, report, run } from "./measure.mjs";
import { ccusage, codeburnOptimize } from "./peers.mjs";

function compareWithPeer(home) {
  const ours = JSON.parse(run(doctor("usage", "--all", "--json"), home).stdout).totals;
  const theirs = JSON.parse(run(ccusage(), home).stdout).totals;
  const tokens = Object.values(ours.tokens).reduce((sum, count) => sum + count);
  const usd = ours.usd ?? ours.priced_usd;
  const apart = (a, b) => (100 * Math.abs(a - b)) / b;
  report(
    "`usage` apart from ccusage, in tokens",
    apart(tokens, theirs.totalTokens),
    0,
    "%",
    `${tokens} / ${theirs.totalTokens}`,
  );
  report(
    "`usage` apart from ccusage, in cost",
    apart(usd, theirs.totalCost),
    1,
    "%",
    `$${usd.toFixed(2)} / $${theirs.totalCost.toFixed(2)}`,
  );
}

/** The log that is nearest to 5 MB. */
function benchReview(home) {
  const logs = readdirSync(home, { recursive: true }).flatMap((name) =>
    name.endsWith(".jsonl") ? join(home, name) : [],
  );
  const distance = (path) => Math.abs(statSync(path).size - 5e6);
  const [log] = logs.sort((a, b) => distance(a) - distance(b));
  const [ours, bare] = race(10, home, [doctor("review", log), node("-e", "0")], clearCache);
  ratio(
    `cold \`review\` of a real session of ${(statSync(log).size / 1e6).toFixed(1)} MB / \`node -e 0\``,
    ours,
    bare,
    10,
  );
}

export function benchUsage(home) {
  const groupings = ["session", "project", "day", "model"];
  const ours = groupings.map((by) => doctor("usage", "--all", "--by", by));
  const [bySession, daily, ...times] = race(11, home, [ccusage(), ccusage("daily"), ...ours], clearCache);
  for (const [index, by] of groupings.entries())
    ratio(`cold \`usage --by ${by}\` on real sessions / ccusage`, times[index], by === "day" ? daily : bySession, 1.25);
  compareWithPeer(home);
}

export function benchCodeburn(home) {
  const [ours, peer] = race(3, home, [doctor("diagnose", "--all"), codeburnOptimize()], clearCache);
  ratio("cold `diagnose --all` on real sessions / codeburn's `optimize`", ours, peer);
}

export function benchReal(home) {
  const searches = [
    ["--text", "the"],
    ["--text", "could not be loaded"],
    ["--command", "git push"],
  ];
  const commands = [doctor("diagnose", "--all"), ccusage()];
  const [cold, peer] = race(7, home, commands, clearCache);
  ratio("cold `diagnose --all` on real sessions / ccusage", cold, peer, 4);
  benchReview(home);
  for (const search of searches)
    ratio(
      `\`sessions ${search.join(" ")}\` / a cold diagnosis`,
      race(3, home, [doctor("sessions", ...search)])[0],
      cold,
      1,
    );
  for (const words of [
    "diagnose --all",
    "usage --all",
    "usage --all --by tool",
    "sessions",
    "sessions --file README.md",
  ]) {
    const [ours, bare] = race(10, home, [doctor(...words.split(" ")), node("-e", "0")]);
    ratio(`warm \`${words}\` on real sessions / \`node -e 0\``, ours, bare, 8);
  }
}
