import { type Command, reply } from "../kit/command.js";
import { AGENT_ARG, WORKSPACE_OPTION } from "../kit/parameters.js";

export const checkCommand: Command = {
  name: "check",
  question: "Is the install sound?",
  summary: "Check an agent's install, layer by layer",
  details: "Runs nothing but the agent's --version, and starts no hook or server.",
  args: [AGENT_ARG],
  options: [WORKSPACE_OPTION, ["--timeout-ms <ms>", "how long --version may take (default 5000)"]],
  examples: ["check", "check muse --workspace ~/shop"],
  readOnly: true,
  mcp: () => import("./mcp.js"),
  async load() {
    const { check } = await import("./run.js");
    const { renderCheck } = await import("./text.js");
    return async ({ args: [agent], flags, env }) => {
      const options = { workspace: flags.text("workspace"), timeoutMs: flags.integer("timeoutMs", 1) };
      return reply(await check({ ...env, runtime: agent ?? env.runtime }, options), renderCheck);
    };
  },
};
