import type { Agent } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import type { ConfigFault, Install, InstallFaults, SettingsFile } from "../core/install.js";
import { toJsonText } from "../core/json.js";
import { distinctBy, getOrAdd } from "../util/collections.js";
import { type HookStatus, hookStatuses } from "./hook-status.js";
import { hooksIn } from "./hooks.js";
import { commandFault } from "./programs.js";
import { serversIn } from "./servers.js";
import { type LoadedFile, loadSettings } from "./settings/load.js";
import { allSettingsLoad, type JudgedFile, judgeSetup, type LoadedSetup } from "./settings/setup.js";

const HTTPS_PROXY_VARIABLE = /^(?:https|all)_proxy$/i;
const MAKERS_OWN_URL = /^https:\/\/[\w.-]{1,60}\.(?:anthropic|openai|googleapis)\.com(?:\/|$)/;

function gatewayIn(setup: LoadedSetup, install: Install): string | undefined {
  const { baseUrl } = install.selection(setup);
  return baseUrl && !MAKERS_OWN_URL.test(baseUrl.value) ? baseUrl.source : undefined;
}

function faultsOfFile({ path, fault, objections }: JudgedFile): ConfigFault[] {
  return fault
    ? [{ path, ...fault, kind: "syntax" }]
    : objections.map(({ effect, ...rest }) => ({ path, kind: effect, ...rest }));
}

export function configFaults(
  setup: LoadedSetup,
  install: Install,
  statuses = hookStatuses(install, setup),
): ConfigFault[] {
  const { files, settings } = setup;
  const ofFiles = files.filter(({ skipped }) => !skipped).flatMap(faultsOfFile);
  const hooks = settings.flatMap((file) => hooksIn(file, install.hookRules));
  const entries = [
    ...hooks.map((hook) => ({ ...hook, what: `a ${hook.event} hook` })),
    ...serversIn(settings, install).map((server) => ({ ...server, what: `the MCP server ${server.name}` })),
  ];
  const isRefused = (file: SettingsFile): boolean =>
    ofFiles.some(({ path, kind, since }) => path === file.path && kind === "refused" && !since);
  const ofEntries = entries.flatMap(({ file, what, dropped }): ConfigFault[] =>
    dropped && !isRefused(file)
      ? [{ path: file.path, cause: `${what} is not loaded: ${dropped}`, kind: "dropped" }]
      : [],
  );
  const ofMatchers = statuses.flatMap(({ file, event, unmatched, enabled, dropped }): ConfigFault[] =>
    unmatched && enabled && !dropped && settings.some(({ path }) => path === file.path)
      ? [
          {
            path: file.path,
            kind: "never_fires",
            cause: `a ${event} hook never fires: ${unmatched.cause}`,
            remedy: unmatched.remedy,
          },
        ]
      : [],
  );
  return distinctBy([...ofFiles, ...ofEntries, ...ofMatchers], toJsonText);
}

function missingHooks(
  setup: LoadedSetup,
  install: Install,
  statuses: readonly HookStatus[],
): InstallFaults["missingHooks"] {
  return statuses.flatMap(({ file, event, matcher, command = "", dropped, enabled }) => {
    // A user's hook may name a script that only some projects have.
    const judged = file.scope === "project" ? setup : { ...setup, workspace: "" };
    const found = dropped || !enabled ? undefined : commandFault(command, install, judged);
    return found?.fault === "does not exist" ? { path: file.path, event, matcher, program: found.path } : [];
  });
}

/** The confirmed faults in the user's settings and in those of these workspaces. It starts no process. */
export async function findInstallFaults(
  runtime: Agent,
  env: Environment,
  workspaces: readonly string[],
): Promise<InstallFaults> {
  const install = await runtime.install?.();
  if (!install) return { config: [], missingHooks: [] };
  const read = new Map<string, LoadedFile[]>();
  const filesOf = (workspace?: string): LoadedFile[] => [
    ...new Set(
      install.settingsFiles(env, workspace).flatMap((file) => getOrAdd(read, file.path, () => loadSettings([file]))),
    ),
  ];
  const own = judgeSetup(install, filesOf(), { env, workspace: env.home });
  const ofProjects = workspaces.flatMap((workspace) => {
    const files = filesOf(workspace);
    return files.length > own.files.length ? judgeSetup(install, files, { env, workspace }) : [];
  });
  const faults = [own, ...ofProjects].map((setup) => {
    const statuses = hookStatuses(install, setup);
    return { config: configFaults(setup, install, statuses), hooks: missingHooks(setup, install, statuses) };
  });
  const setupIn = (workspace: string | undefined): LoadedSetup =>
    ofProjects.find((one) => one.workspace === workspace) ?? own;
  return {
    config: distinctBy(
      faults.flatMap(({ config }) => config),
      toJsonText,
    ),
    missingHooks: distinctBy(
      faults.flatMap(({ hooks }) => hooks),
      toJsonText,
    ),
    routeIn: (workspace) => ({
      baseUrl: gatewayIn(setupIn(workspace), install),
      proxy: Object.keys(env.vars).find((name) => HTTPS_PROXY_VARIABLE.test(name) && env.vars[name]),
      overridesLogin: install.credentials(setupIn(workspace)).overridesLogin,
    }),
    whyUnlisted: (workspace, latest) =>
      install.sessionKeeping?.whyUnlisted?.({ ...setupIn(workspace), workspace }, latest),
    lostProvider(name, workspace, version) {
      const setup = setupIn(workspace);
      return allSettingsLoad(setup) ? install.sessionKeeping?.lostProvider?.(name, { ...setup, version }) : undefined;
    },
  };
}
