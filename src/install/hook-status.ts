import type { HookState, Install } from "../core/install.js";
import { type Hook, hooksIn } from "./hooks.js";
import { parsedFiles } from "./settings/load.js";
import { isVoided, type LoadedSetup } from "./settings/setup.js";

export interface HookStatus extends Hook, HookState {
  /** The agent loads the hook, the hook is switched on, and it has any approval that it needs. */
  runs: boolean;
}

/** Every hook in an agent's settings, and whether the agent will run it. `loadSetup` gives the setup. */
export function hookStatuses({ hookRules }: Install, setup: LoadedSetup): HookStatus[] {
  return setup.files.flatMap((file) =>
    parsedFiles([file])
      .flatMap((settings) => hooksIn(settings, hookRules))
      .map((hook) => {
        const state = hookRules?.stateOf?.(hook, setup) ?? { enabled: true };
        const dropped = hook.dropped ?? (isVoided(file) ? "its whole file is ignored" : undefined);
        const runs =
          !dropped && !hook.unmatched && !file.skipped && state.enabled && (state.approval ?? "given") === "given";
        return { ...hook, ...state, dropped, runs };
      }),
  );
}
