import type { Agent } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import type { ConfigFault, Install, InstallFaults } from "../core/install.js";
import { hooksIn, missingProgram } from "./hooks.js";
import { serversIn } from "./servers.js";
import { type LoadedFile, loadSettings, thatParse } from "./settings.js";

export function configFaults(files: readonly LoadedFile[], install: Install): ConfigFault[] {
  const settings = thatParse(files);
  const hooks = settings.flatMap((file) => hooksIn(file, install.hookRules));
  const entries = [
    ...hooks.map((hook) => ({ ...hook, what: `a ${hook.event} hook` })),
    ...serversIn(settings, install).map((server) => ({ ...server, what: `the MCP server ${server.name}` })),
  ];
  const faults = [
    ...files.flatMap(({ path, fault }): ConfigFault[] => (fault ? [{ path, ...fault, kind: "syntax" }] : [])),
    ...entries.flatMap(({ file, what, dropped }): ConfigFault[] =>
      dropped ? [{ path: file.path, cause: `${what} is not loaded: ${dropped}`, kind: "dropped" }] : [],
    ),
  ];
  return [...new Map(faults.map((fault) => [`${fault.path}\0${fault.cause}`, fault])).values()];
}

/** The confirmed faults in the user's settings and in those of these workspaces. It starts no process. */
export async function findInstallFaults(
  runtime: Agent,
  env: Environment,
  workspaces: readonly string[],
): Promise<InstallFaults> {
  const install = await runtime.install?.();
  if (!install) return { config: [], missingHooks: [] };
  const files = loadSettings([undefined, ...workspaces].flatMap((workspace) => install.settingsFiles(env, workspace)));
  const hooks = thatParse(files).flatMap((file) => hooksIn(file, install.hookRules));
  return {
    config: configFaults(files, install),
    missingHooks: hooks.flatMap((hook) => {
      const program = hook.dropped ? undefined : missingProgram(hook, env);
      return program ? { path: hook.file.path, event: hook.event, matcher: hook.matcher, program } : [];
    }),
  };
}
