import { existsSync } from "node:fs";
import type { InstallableAgent } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import { toJsonText } from "../core/json.js";
import { isInside, seenFrom } from "../sessions/workspace.js";
import { distinctBy } from "../util/collections.js";
import { checkBinary, copiesOnPath } from "./checks/binary.js";
import type { Confidence, ExaminedInstall, Layer, LayerCheck } from "./checks/check.js";
import { checkDeletedSessions } from "./checks/deleted-sessions.js";
import { checkHooks, checkPlugins, checkServers, checkSkills } from "./checks/extensions.js";
import { checkHiddenSessions } from "./checks/hidden-sessions.js";
import { checkInstructions } from "./checks/instructions.js";
import { checkOwnHook } from "./checks/own-hook.js";
import { readRecentErrors } from "./checks/recent-errors.js";
import { checkHelpers, checkSettings } from "./checks/settings.js";
import {
  checkAuth,
  checkModel,
  checkRoots,
  checkTrust,
  checkVariables,
  unknownIfSettingsFail,
} from "./checks/setup.js";
import { checkSessions, checkStore } from "./checks/stores.js";
import { hookStatuses } from "./hook-status.js";
import { placeSessions } from "./placed-sessions.js";
import { planEdit } from "./settings/mend/plan.js";
import { loadSetup } from "./settings/setup.js";

const DEFAULT_TIMEOUT_MS = 5000;

export interface InstallReport {
  runtime: string;
  title: string;
  /** The agent has a binary, a folder or a session on this machine. */
  installed: boolean;
  checks: LayerCheck[];
  first_failure: { layer: Layer; confidence: Confidence; detail: string; next: string; command?: string } | null;
}

/** Checks one agent's install, layer by layer. `timeoutMs` is how long its `--version` may take. */
export async function examineInstall(
  env: Environment,
  runtime: InstallableAgent,
  workspace: string,
  timeoutMs = DEFAULT_TIMEOUT_MS,
): Promise<InstallReport> {
  const install = await runtime.install();
  const listing = runtime.store.list(seenFrom(workspace, env));
  const installed =
    listing.sessions.length + copiesOnPath(install.programs, env).length > 0 ||
    [install.configRoot(env), install.dataRoot(env), ...install.settingsFiles(env).map(({ path }) => path)].some(
      existsSync,
    );
  const identity = { runtime: runtime.name, title: runtime.title, installed };
  if (!installed && !env.runtime) return { ...identity, checks: [], first_failure: null };

  const binaries = await checkBinary(install, env, timeoutMs);
  const setup = loadSetup(install, env, workspace, binaries[0]?.version);
  const edits = setup.files.flatMap((file) => planEdit(file, install, setup) ?? []);
  const mendable = new Set(edits.flatMap(({ file, obstacle }) => (obstacle ? [] : file.path)));
  const subject: ExaminedInstall = { ...setup, runtime, install, hooks: hookStatuses(install, setup), mendable };
  const remarks = install.remarks?.(subject) ?? [];
  const remarksOn = (layer: Layer): LayerCheck[] => remarks.filter((remark) => remark.layer === layer);
  const errors = readRecentErrors(listing.sessions);
  const placed = placeSessions(listing.sessions, install);
  const isUsedHere = env.runtime !== undefined || placed.some((one) => isInside(one.workspace, workspace));
  const all = [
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
    checkDeletedSessions(subject, listing),
    checkHiddenSessions(subject, placed, listing.sessions),
    checkStore("memory", subject),
    checkStore("crashes", subject),
    checkInstructions(subject, isUsedHere),
    checkSkills(subject),
    checkPlugins(subject),
    checkHooks(subject, errors),
    checkOwnHook(subject),
    checkServers(subject, errors),
    await checkVariables(subject),
  ].flat();
  // Two checks of one layer say the same when both are unknown.
  const checks = distinctBy(
    all.map((one) => unknownIfSettingsFail(one, subject)),
    toJsonText,
  );
  const first = checks.find((one) => one.status === "fail");
  if (!first) return { ...identity, checks, first_failure: null };
  const { layer, detail, command, confidence = "low", next = "" } = first;
  return { ...identity, checks, first_failure: { layer, confidence, detail, next, command } };
}
