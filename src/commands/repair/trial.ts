import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Environment } from "../../core/environment.js";
import { causeOf, errorCode } from "../../core/errors.js";
import { listFolder } from "../../io/files.js";
import { holdSignals } from "../../io/signals.js";
import { redactSecrets } from "../../privacy/secrets.js";
import type { FileEdit } from "./patch.js";

const COMMANDS = ["npm run build", "npm test"];
const TIME_LIMIT_MINUTES = 20;
const OUTPUT_LINES = 30;
const MAX_LINE_LENGTH = 300;
const NOT_COPIED = [".git", "node_modules", "dist"];
/** Folders of node_modules that a build or a test writes to. */
const CACHE = /^\.(?:cache|vite)/;
const KEPT_VARIABLES = ["PATH", "Path", "PATHEXT", "SystemRoot", "ComSpec", "TMPDIR", "TEMP", "LANG"];

export interface TrialStep {
  command: string;
  passed: boolean;
  /** The last lines that the command printed. */
  output: string;
}

function copyTree(root: string, copy: string, edits: readonly FileEdit[]): void {
  const filter = (path: string): boolean => !NOT_COPIED.includes(relative(root, path));
  fs.cpSync(root, copy, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
  fs.mkdirSync(join(copy, "node_modules"));
  for (const entry of listFolder(join(root, "node_modules")).filter(({ name }) => !CACHE.test(name))) {
    const [from, to] = [join(root, "node_modules", entry.name), join(copy, "node_modules", entry.name)];
    if (entry.isFile()) fs.copyFileSync(from, to);
    else fs.symlinkSync(from, to, "junction");
  }
  for (const { path, after } of edits) {
    fs.mkdirSync(dirname(join(copy, path)), { recursive: true });
    if (after === undefined) fs.rmSync(join(copy, path));
    else fs.writeFileSync(join(copy, path), after);
  }
}

function runStep(command: string, cwd: string, home: string, { vars, platform }: Environment): TrialStep {
  const kept = Object.fromEntries(KEPT_VARIABLES.map((name) => [name, vars[name]]));
  const npm = { npm_config_offline: "true", npm_config_update_notifier: "false" };
  const [program = "", ...args] = command.split(" ");
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env: { ...kept, ...npm, HOME: home, USERPROFILE: home, CI: "1" },
    shell: platform === "win32",
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: TIME_LIMIT_MINUTES * 60_000,
    maxBuffer: 2 ** 26,
  });
  const fault =
    errorCode(error) === "ETIMEDOUT" ? `stopped after ${TIME_LIMIT_MINUTES} minutes` : error && causeOf(error);
  const printed = [stdout, stderr, fault && `${program}: ${fault}`].filter(Boolean).join("\n");
  const lines = redactSecrets(stripVTControlCharacters(printed)).trim().split("\n").slice(-OUTPUT_LINES);
  return { command, passed: status === 0, output: lines.map((line) => line.slice(0, MAX_LINE_LENGTH)).join("\n") };
}

/** Builds and tests an edited copy of a tree, up to the first failure, with an empty home and no credentials. */
export function runTrial(root: string, edits: readonly FileEdit[], env: Environment): TrialStep[] {
  holdSignals();
  const scratch = fs.mkdtempSync(join(tmpdir(), "agent-doctor-repair-"));
  try {
    const [copy, home] = [join(scratch, "source"), join(scratch, "home")];
    fs.mkdirSync(home);
    copyTree(root, copy, edits);
    const steps: TrialStep[] = [];
    for (const command of COMMANDS)
      if (steps.every(({ passed }) => passed)) steps.push(runStep(command, copy, home, env));
    return steps;
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
