import { agentsIn, withInstall } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { LayerCheck } from "../../install/checks/check.js";
import { checkPrices } from "../../install/checks/prices.js";
import type { InstallReport } from "../../install/examine.js";
import { examineInstall } from "../../install/examine.js";
import { chosenWorkspace } from "../../install/workspace.js";

export interface CheckOptions {
  workspace?: string;
  /** How long `--version` may take. */
  timeoutMs?: number;
}

export interface CheckResult {
  workspace: string;
  runtimes: InstallReport[];
  /** The user's own `prices.json`, if there is one. It belongs to no agent. */
  prices?: LayerCheck;
}

/** Examines each agent's install, or that of `env.runtime`. It runs nothing but `--version`. */
export async function check(env: Environment, options: CheckOptions = {}): Promise<CheckResult> {
  const workspace = chosenWorkspace(options.workspace, env);

  const runtimes: InstallReport[] = [];
  // One at a time: reading one agent's logs would otherwise count against another's time limit.
  for (const runtime of withInstall(agentsIn(env)))
    runtimes.push(await examineInstall(env, runtime, workspace, options.timeoutMs));
  return { workspace, runtimes, prices: await checkPrices(env) };
}

/** Whether any check is at least this bad. */
export function reaches({ runtimes, prices }: CheckResult, level: "warn" | "fail"): boolean {
  const checks = [...runtimes.flatMap((report) => report.checks), prices];
  return checks.some((one) => one?.status === "fail" || one?.status === level);
}
