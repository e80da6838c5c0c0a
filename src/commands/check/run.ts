import { existsSync } from "node:fs";
import { agentsIn, type InstallableAgent, withInstall } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { Check, Confidence, Layer, Subject } from "../../install/check.js";
import { checkBinary, copiesOnPath } from "../../install/check-binary.js";
import { checkHooks, checkPlugins, checkServers, checkSkills } from "../../install/check-extensions.js";
import { checkOwnHook } from "../../install/check-own-hook.js";
import { checkPrices } from "../../install/check-prices.js";
import { checkHelpers, checkSettings } from "../../install/check-settings.js";
import { checkAuth, checkModel, checkRoots, checkTrust, checkVariables, inDoubt } from "../../install/check-setup.js";
import { checkSessions, checkStore } from "../../install/check-stores.js";
import { readRecentErrors } from "../../install/recent-errors.js";
import { loadSetup } from "../../install/setup.js";
import { chosenWorkspace } from "../../install/workspace.js";
import { planEdit } from "../fix/plan.js";

const DEFAULT_TIMEOUT_MS = 5000;

export interface CheckOptions {
  workspace?: string;
  /** How long `--version` may take. */
  timeoutMs?: number;
}

export interface InstallReport {
  runtime: string;
  title: string;
  /** There is a binary, a folder or a session of it. */
  installed: boolean;
  checks: Check[];
  first_failure: { layer: Layer; confidence: Confidence; detail: string; next: string; command?: string } | null;
}

export interface CheckResult {
  workspace: string;
  runtimes: InstallReport[];
  /** The user's own `prices.json`, if there is one. It belongs to no agent. */
  prices?: Check;
}

async function examine(
  env: Environment,
  runtime: InstallableAgent,
  workspace: string,
  timeoutMs: number,
): Promise<InstallReport> {
  const install = await runtime.install();
  const listing = runtime.store.list(env);
  const installed =
    listing.sessions.length + copiesOnPath(install.programs, env).length > 0 ||
    [install.configRoot(env), install.dataRoot(env), ...install.settingsFiles(env).map(({ path }) => path)].some(
      existsSync,
    );
  const identity = { runtime: runtime.name, title: runtime.title, installed };
  if (!installed && !env.runtime) return { ...identity, checks: [], first_failure: null };

  const binaries = await checkBinary(install, env, timeoutMs);
  const setup = loadSetup(install, env, workspace);
  const edits = setup.files.flatMap((file) => planEdit(file, install) ?? []);
  const mendable = new Set(edits.flatMap(({ file, obstacle }) => (obstacle ? [] : file.path)));
  const subject: Subject = { ...setup, runtime, install, mendable, version: binaries[0]?.version };
  const remarks = install.remarks?.(subject) ?? [];
  const remarksOn = (layer: Layer): Check[] => remarks.filter((remark) => remark.layer === layer);
  const errors = readRecentErrors(listing.sessions);
  const checks = [
    binaries,
    checkRoots(subject),
    checkSettings(subject),
    remarksOn("settings"),
    checkAuth(subject),
    checkHelpers("auth", subject),
    remarksOn("auth"),
    checkTrust(subject),
    checkModel(subject),
    remarksOn("model"),
    checkStore("catalog", subject),
    checkSessions(listing),
    checkStore("memory", subject),
    checkStore("crashes", subject),
    checkSkills(subject),
    checkPlugins(subject),
    checkHooks(subject, errors),
    checkOwnHook(subject),
    checkServers(subject, errors),
    await checkVariables(subject),
  ]
    .flat()
    .map((one) => inDoubt(one, subject));
  const first = checks.find((one) => one.status === "fail");
  if (!first) return { ...identity, checks, first_failure: null };
  const { layer, detail, command, confidence = "low", next = "" } = first;
  return { ...identity, checks, first_failure: { layer, confidence, detail, next, command } };
}

/** Examines each agent's install, or that of `env.runtime`. It runs nothing but `--version`. */
export async function check(env: Environment, options: CheckOptions = {}): Promise<CheckResult> {
  const workspace = chosenWorkspace(options.workspace, env);
  const timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const runtimes: InstallReport[] = [];
  // One at a time: reading one agent's logs would otherwise count against another's time limit.
  for (const runtime of withInstall(agentsIn(env))) runtimes.push(await examine(env, runtime, workspace, timeoutMs));
  return { workspace, runtimes, prices: await checkPrices(env) };
}

/** Whether any check is at least this bad. */
export function reaches({ runtimes, prices }: CheckResult, level: "warn" | "fail"): boolean {
  const checks = [...runtimes.flatMap((report) => report.checks), prices];
  return checks.some((one) => one?.status === "fail" || one?.status === level);
}
