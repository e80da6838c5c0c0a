// The step of action.yml: prints annotations, writes the job summary, and exits as `diagnose` does.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const DOCTOR = fileURLToPath(new URL("../dist/agent-doctor.js", import.meta.url));
const { INPUT_PATH = "", INPUT_FAIL_ON = "", INPUT_BASELINE = "" } = process.env;
const { GITHUB_STEP_SUMMARY, GITHUB_OUTPUT, RUNNER_TEMP } = process.env;

const paths = INPUT_PATH.split("\n")
  .map((line) => line.trim())
  .filter(Boolean)
  .map((path) => resolve(path));
const failOn = INPUT_FAIL_ON.trim().toLowerCase() || "high";
const baseline = INPUT_BASELINE.trim();

function diagnose(options, stdio) {
  const words = ["diagnose", "--no-cache", ...(baseline ? [`--baseline=${baseline}`] : []), ...options, ...paths];
  return spawnSync(process.execPath, [DOCTOR, ...words], { stdio, encoding: "utf8" });
}

if (paths.length === 0) {
  console.log("::error title=agent-doctor::The input `path` is empty. Did the agent's step save its output?");
  process.exit(1);
}

const { stdout: markdown } = diagnose(["--format=markdown"], "pipe");
if (markdown) {
  const report = join(mkdtempSync(join(RUNNER_TEMP, "agent-doctor-")), "report.md");
  writeFileSync(report, markdown);
  appendFileSync(GITHUB_STEP_SUMMARY, markdown);
  appendFileSync(GITHUB_OUTPUT, `report=${report}\n`);
}
const gate = failOn === "never" ? [] : [`--fail-on=${failOn}`];
process.exitCode = diagnose(["--format=github", ...gate], "inherit").status ?? 1;
