import type { PluginFinding } from "../../agents/registry.js";
import { AGENTS, agentsIn, inspectionOf } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { UsageError } from "../../core/errors.js";

/** Checks a plugin store: the one at `storeRoot`, whichever agent it serves, or else the default one. */
export async function plugins(env: Environment, { storeRoot }: { storeRoot?: string }): Promise<PluginFinding[]> {
  const inspections = await Promise.all((storeRoot ? AGENTS : agentsIn(env)).map(({ name }) => inspectionOf(name)));
  const inspection = inspections.find(Boolean);
  if (!inspection) throw new UsageError(`name the plugin store of ${env.runtime} with --store-root`);
  return inspection.plugins(storeRoot, env);
}
