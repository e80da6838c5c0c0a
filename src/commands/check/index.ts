import { EXIT } from "../../core/errors.js";
import { type Command, reply } from "../kit/command.js";
import { AGENT_ARG, WORKSPACE_OPTION } from "../kit/parameters.js";

export const checkCommand: Command = {
  name: "check",
  everyday: true,
  summary: "Check an agent's install, layer by layer",
  details: "Runs nothing but the agent's --version, and starts no hook or server.",
  args: [AGENT_ARG],
  options: [
    WORKSPACE_OPTION,
    ["--timeout-ms <ms>", "how long --version may take (default 5000)"],
    ["--fail-on <status>", "exit 3 if a check has at least this status: warn or fail"],
  ],
  withoutExamples: true,
  examples: ["check", "check muse --workspace ~/shop", "check codex --fail-on fail"],
  mcp: () => import("./mcp.js"),
  async run({ args: [agent], flags, env }) {
    const { check, reaches } = await import("./run.js");
    const { renderCheck } = await import("./text.js");
    const options = { workspace: flags.text("workspace"), timeoutMs: flags.integer("timeoutMs", 1) };
    const failOn = flags.choice("failOn", ["warn", "fail"] as const);
    const result = await check({ ...env, runtime: agent ?? env.runtime }, options);
    return reply(result, renderCheck, failOn && reaches(result, failOn) ? EXIT.findings : EXIT.answered);
  },
};
