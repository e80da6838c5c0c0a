import { relative } from "node:path";
import { type Agent, usualInstructions } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import type { Flaw, Install } from "../core/install.js";
import { valueAt } from "../core/json.js";
import type { Offer } from "../core/remedy.js";
import { hookStatuses } from "../install/hook-status.js";
import { readInstructions } from "../install/instructions.js";
import { runsOwnHook } from "../install/own-hook/command.js";
import { type LoadedSetup, loadSetup } from "../install/settings/setup.js";
import { isFolder, measureFiles } from "../io/files.js";
import { isInside } from "../sessions/workspace.js";
import { digest } from "../util/digest.js";
import { abbreviateHome } from "../util/format.js";
import { hasSetting, settingsOf } from "./fragment.js";
import { says } from "./instructions.js";

/** What one agent is told and set to do in one workspace, as the files stand now. */
export interface Project {
  agent: Agent;
  install: Install;
  setup: LoadedSetup;
  /** By path. */
  instructions: Map<string, string>;
  /** The file in which a new instruction belongs, from the workspace. */
  instructionsFile: string;
  /** Set if the agent cuts that file, so that a line at its end would be lost. */
  cut?: Flaw;
}

/** Undefined if the workspace is not on this machine. */
export async function openProject(agent: Agent, workspace: string, env: Environment): Promise<Project | undefined> {
  const install = isFolder(workspace) ? await agent.install?.() : undefined;
  if (!install) return undefined;
  const setup = loadSetup(install, env, workspace);
  const plan = install.instructions(setup);
  // A file that is cut, or waits for trust, still holds what was put there.
  const held = readInstructions(plan, env).filter(({ gap }) => !gap || gap.kind === "cut" || gap.kind === "untrusted");
  const instructions = new Map(held.map(({ path, text }) => [path, text]));
  const cut = held.find(({ path, gap }) => path === plan.target && gap?.kind === "cut")?.gap;
  return { agent, install, setup, instructions, instructionsFile: relative(workspace, plan.target), cut };
}

/** Changes whenever one of the files does that could hold a remedy. */
export function stampOf({ instructions, setup }: Project): string {
  const paths = [...instructions.keys(), ...setup.files.flatMap(({ path, agentOwned }) => (agentOwned ? [] : path))];
  return digest(paths.map((path) => `${path} ${measureFiles([path]).modifiedAt}`).join());
}

/** The offer, with the file that holds it as its target, or else the instruction file that the agent really loads. */
export function aimedAt(offer: Offer, { agent, setup, instructionsFile }: Project, holder?: string): Offer {
  if (!holder || offer.force === "hook")
    return offer.target === usualInstructions(agent) ? { ...offer, target: instructionsFile } : offer;
  const { workspace, env } = setup;
  return {
    ...offer,
    target: isInside(holder, workspace) ? relative(workspace, holder) : abbreviateHome(holder, env.home),
  };
}

function fileWithSettings({ setup }: Project, offer: Offer): string | undefined {
  // A file that the agent skips until the project is trusted still holds what was put there.
  const files = setup.files.flatMap(({ path, data }) => (data ? { path, data } : []));
  const holders = settingsOf(offer).map((setting) => {
    const withKey = files.filter(({ data }) => valueAt(data, setting.keys) !== undefined);
    // Lists are joined, but of single values the last file's wins.
    return (setting.isItem ? withKey : withKey.slice(-1)).find(({ data }) => hasSetting(data, setting));
  });
  return holders.every(Boolean) ? holders[0]?.path : undefined;
}

/** The file that holds this remedy already, or one that does the same. */
export function fileHolding(project: Project, offer: Offer): string | undefined {
  const { agent, install, setup, instructions } = project;
  if (offer.force === "prose") return [...instructions].find(([, text]) => says(text, offer))?.[0];
  if (offer.force === "hook")
    return hookStatuses(install, setup).find(
      ({ runs, command }) => runs && runsOwnHook(command) && command?.includes(" --steer"),
    )?.file.path;
  if (!offer.guard) return fileWithSettings(project, offer);
  const rule = agent.guards?.ruleOn(offer.guard, setup);
  return rule?.decision === offer.force ? rule.path : undefined;
}
