import { existsSync } from "node:fs";
import { join } from "node:path";
import { agentsIn, withInstall } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { causeOf, DoctorError, errorCode } from "../../core/errors.js";
import { copiesOnPath } from "../../install/checks/binary.js";
import { launchers, SKILL_NAME, type SkillFile, skillPages } from "./contents.js";
import { type FileChange, isForeign, syncSkill } from "./sync.js";

export { skillPages };

export interface SkillTarget {
  runtime: string;
  title: string;
  path: string;
  files: FileChange[];
  /** Why nothing was done in this folder. */
  refusal: string | null;
}

export interface SkillResult {
  action: "install" | "uninstall";
  dry_run: boolean;
  targets: SkillTarget[];
}

/** The agent that was named, or each that has a folder or a program here. */
async function syncAgents(env: Environment, files: readonly SkillFile[], dryRun: boolean): Promise<SkillTarget[]> {
  const targets: SkillTarget[] = [];
  for (const runtime of withInstall(agentsIn(env))) {
    const install = await runtime.install();
    const isPresent =
      [install.configRoot(env), install.dataRoot(env)].some((root) => existsSync(root)) ||
      copiesOnPath(install.programs, env).length > 0;
    const folder = install
      .skillFolders({ env, workspace: env.cwd, settings: [] })
      .find(({ scope }) => scope === "user");
    if (!folder || !(isPresent || env.runtime)) continue;
    const target = { runtime: runtime.name, title: runtime.title, path: join(folder.path, SKILL_NAME) };
    try {
      if (isForeign(target.path))
        throw new DoctorError("a skill of this name is there, and this tool did not install it");
      targets.push({ ...target, files: syncSkill(target.path, files, dryRun), refusal: null });
    } catch (error) {
      if (!(error instanceof DoctorError || errorCode(error))) throw error;
      targets.push({ ...target, files: [], refusal: causeOf(error) });
    }
  }
  return targets;
}

export async function installSkill(env: Environment, { dryRun }: { dryRun: boolean }): Promise<SkillResult> {
  const targets = await syncAgents(env, [...skillPages(), ...launchers(process.execPath, env.platform)], dryRun);
  if (targets.length > 0) return { action: "install", dry_run: dryRun, targets };
  const names = agentsIn(env).map(({ name }) => name);
  throw new DoctorError(`found no agent on this machine. Name one: ${names.join(", ")}.`);
}

export async function uninstallSkill(env: Environment, { dryRun }: { dryRun: boolean }): Promise<SkillResult> {
  const targets = await syncAgents(env, [], dryRun);
  const touched = targets.filter(({ files, refusal }) => files.length > 0 || refusal);
  return { action: "uninstall", dry_run: dryRun, targets: touched };
}
