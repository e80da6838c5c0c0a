// The step of action.yml: prints annotations, writes the job summary, and exits as `diagnose` does.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const DOCTOR = fileURLToPath(new URL("../dist/agent-doctor.js", import.meta.url));
const { INPUT_PATH = "", INPUT_FAIL_ON = "", INPUT_BASELINE = "", INPUT_REVIEW = "" } = process.env;
const { GITHUB_STEP_SUMMARY, GITHUB_OUTPUT, RUNNER_TEMP } = process.env;

const paths = INPUT_PATH.split("\n")
  .map((line) => line.trim())
  .filter(Boolean)
  .map((path) => resolve(path));
const failOn = INPUT_FAIL_ON.trim().toLowerCase() || "high";
const baseline = INPUT_BASELINE.trim();

const doctor = (words, stdio) =>
  spawnSync(process.execPath, [DOCTOR, ...words, "--no-cache", ...paths], { stdio, encoding: "utf8" });
const diagnose = ["diagnose", ...(baseline ? [`--baseline=${baseline}`] : [])];

/** Saves a command's Markdown as the output of this name. */
function save(name, words, isInSummary) {
  const { stdout: markdown } = doctor([...words, "--format=markdown"], "pipe");
  if (!markdown) return;
  const file = join(mkdtempSync(join(RUNNER_TEMP, "agent-doctor-")), `${name}.md`);
  writeFileSync(file, markdown);
  if (isInSummary) appendFileSync(GITHUB_STEP_SUMMARY, markdown);
  appendFileSync(GITHUB_OUTPUT, `${name}=${file}\n`);
}

if (paths.length === 0) {
  console.log("::error title=agent-doctor::The input `path` is empty. Did the agent's step save its output?");
  process.exit(1);
}

save("report", diagnose, true);
save("review", ["review"], INPUT_REVIEW.trim().toLowerCase() === "true");
const gate = failOn === "never" ? [] : [`--fail-on=${failOn}`];
process.exitCode = doctor([...diagnose, "--format=github", ...gate], "inherit").status ?? 1;
