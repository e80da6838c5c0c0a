import { asObject, asString, parseJson } from "../../core/json.js";
import type { Sealing } from "../../core/sealing.js";
import { refusePolicy } from "../kit/sealing.js";
import { install, switchedProviders } from "./install.js";

/** Even in safe mode it reads the files that `@` names, and the user's settings can add tools of the provider's. */
const VARIABLES = {
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_ADVISOR_TOOL: "1",
  CLAUDE_CODE_EXTRA_BODY: "",
  CLAUDE_CODE_MAX_RETRIES: "2",
};
/** A version that lacks one of these refuses to start. `--bare` would drop the user's login. */
const SWITCHES = "-p --safe-mode --strict-mcp-config --disable-slash-commands --no-session-persistence".split(" ");

const OWN_MODEL = /^claude-[^@]*$|^<synthetic>$/;

export const sealing: Sealing = {
  destination(setup, used, model) {
    const selected = install.selection(setup);
    const name = switchedProviders(setup)[0]?.value ?? selected.baseUrl?.value ?? "Anthropic";
    // A gateway that was set for one run shows only in the name of its model.
    const isNewParty = name === "Anthropic" && used?.model !== undefined && !OWN_MODEL.test(used.model);
    return { name, isNewParty, provider: "anthropic", model: model ?? selected.model?.value };
  },
  async prepare({ setup, destination: { model }, role }) {
    refusePolicy(setup, ["hooks", "mcpServers"]);
    const options = {
      "--tools": "",
      "--permission-mode": "dontAsk",
      // The user's own `env` would win over the variables of the process.
      "--settings": JSON.stringify({ disableAllHooks: true, env: VARIABLES }),
      "--system-prompt": role,
      "--output-format": "json",
      ...(model && { "--model": model }),
    };
    return { args: [...SWITCHES, ...Object.entries(options).flat()], vars: VARIABLES };
  },
  read(stdout) {
    // With the setting `verbose`, the result is the last item of a list.
    const { is_error: failed, result } = asObject([parseJson(stdout)].flat().at(-1));
    return failed ? { failure: asString(result) } : { answer: asString(result) };
  },
};
