// Prints the table of docs/detection.md: what `diagnose` finds in the labelled scenarios of test/fixtures.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const AGENTS = {
  "claude-code": "Claude Code",
  codex: "Codex",
  "gemini-cli": "Gemini CLI",
  opencode: "opencode",
  pi: "pi",
  muse: "Muse Code",
  serf: "serf/evener",
};
const SERF_ONLY = [
  "dropped_delivery",
  "legacy_state",
  "orphaned_runtime",
  "stale_notification",
  "stuck_processing",
  "watch_runaway",
];
const NOT_RECORDED = {
  codex: ["hook_failed", "limit_reached"],
  "gemini-cli": ["concurrent_writers", "hook_failed"],
  opencode: ["concurrent_writers", "hook_blocked", "hook_failed", "limit_reached"],
  pi: ["delegate_failed", "hook_failed", "limit_reached", "policy_denied", "runaway_delegation"],
  muse: ["limit_reached"],
  serf: ["concurrent_writers", "limit_reached", "policy_denied"],
};
const isRecorded = (agent, category) =>
  SERF_ONLY.includes(category) ? agent === "serf" : !NOT_RECORDED[agent]?.includes(category);

function categoriesFound(scenario) {
  const home = mkdtempSync(join(tmpdir(), "agent-doctor-accuracy-"));
  cpSync(join(scenario, "home"), home, { recursive: true });
  const yesterday = new Date(Date.now() - 86_400_000);
  for (const name of readdirSync(home, { recursive: true })) utimesSync(join(home, name), yesterday, yesterday);
  const output = execFileSync(process.execPath, ["dist/agent-doctor.js", "--all", "--json", "--no-cache"], {
    env: { HOME: home },
  });
  rmSync(home, { recursive: true });
  return JSON.parse(output).findings.map((finding) => finding.category);
}

const results = Object.keys(AGENTS).flatMap((agent) =>
  readdirSync(`test/fixtures/${agent}`)
    .map((name) => `test/fixtures/${agent}/${name}`)
    .filter((scenario) => existsSync(`${scenario}/truth.json`))
    .map((scenario) => ({
      agent,
      ...JSON.parse(readFileSync(`${scenario}/truth.json`)),
      found: categoriesFound(scenario),
    })),
);

function score(scenarios, categories) {
  const count = (test) =>
    categories.reduce((sum, category) => sum + scenarios.filter((one) => test(one, category)).length, 0);
  return {
    labelled: count((one, category) => one.categories.includes(category)),
    hits: count((one, category) => one.categories.includes(category) && one.found.includes(category)),
    falseAlarms: count(
      (one, category) => one.found.includes(category) && ![...one.categories, ...one.allowed].includes(category),
    ),
  };
}

function row(name, categories) {
  const cells = Object.keys(AGENTS).map((agent) => {
    const { hits, labelled } = score(
      results.filter((one) => one.agent === agent),
      categories,
    );
    return labelled > 0 ? `${hits}/${labelled}` : isRecorded(agent, categories[0]) ? "yes" : "no";
  });
  const { hits, labelled, falseAlarms } = score(results, categories);
  const share = (whole) => (whole > 0 ? `${((100 * hits) / whole).toFixed(0)}%` : "no case");
  return `| ${[name, ...cells, share(hits + falseAlarms), share(labelled)].join(" | ")} |`;
}

const categoriesIn = (file) => readFileSync(`runbooks/${file}`, "utf8").match(/(?<=^ {4}category: )\w+/gm) ?? [];
const categories = [...new Set(readdirSync("runbooks").flatMap(categoriesIn))].sort();
console.log(`${results.length} scenarios, ${results.filter((one) => one.healthy).length} of them healthy\n`);
console.log(
  `| category | ${Object.values(AGENTS).join(" | ")} | precision | recall |\n${"| --- ".repeat(Object.keys(AGENTS).length + 3)}|`,
);
console.log([...categories.map((category) => row(`\`${category}\``, [category])), row("all", categories)].join("\n"));
