import type { PluginFinding } from "../../agents/kit/inspection.js";
import { AGENTS, agentsIn } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { UsageError } from "../../core/errors.js";

/** Checks a plugin store: the one at `storeRoot`, whichever agent it serves, or else the default one. */
export async function plugins(env: Environment, { storeRoot }: { storeRoot?: string }): Promise<PluginFinding[]> {
  const inspection = await (storeRoot ? AGENTS : agentsIn(env)).find((runtime) => runtime.inspection)?.inspection?.();
  if (!inspection) throw new UsageError(`name the plugin store of ${env.runtime} with --store-root`);
  return inspection.plugins(storeRoot, env);
}
