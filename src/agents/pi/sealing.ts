import { CannotSeal, type Sealing } from "../../core/sealing.js";
import { fromSettings } from "../kit/setup.js";

/** A version that lacks one of these refuses to start. */
const SWITCHES =
  `-p --no-session --no-tools --no-extensions --no-mcp --no-skills --no-prompt-templates --no-context-files
  --no-approve --offline`.split(/\s+/);

export const sealing: Sealing = {
  destination({ settings }, used, chosen) {
    const provider = used?.provider ?? fromSettings(settings, "defaultProvider")?.value;
    const model = chosen ?? used?.model ?? fromSettings(settings, "defaultModel")?.value;
    if (provider && model) return { name: provider, provider, model };
    throw new CannotSeal("it has no default provider and model, and would pick any that is logged in");
  },
  async prepare({ destination: { provider = "", model = "" }, role }) {
    // Without the empty addition, it sends the user's APPEND_SYSTEM.md.
    const prompts = ["--system-prompt", role, "--append-system-prompt", ""];
    return { args: [...SWITCHES, ...prompts, "--provider", provider, "--model", model] };
  },
  read: (stdout) => ({ answer: stdout }),
};
