import { safeText } from "../../privacy/gate.js";
import { type CommandSpec, reply } from "../spec.js";

const AGENT_ARG = ["[agent]", "one agent; by default, each that is installed"] as const;
const WORKSPACE_OPTION = ["--workspace <dir>", "the project whose settings count (default: this folder)"] as const;

export const INSTALL_COMMANDS: readonly CommandSpec[] = [
  {
    name: "check",
    summary: "Check an agent's install, layer by layer",
    details: "Runs nothing but the agent's --version, and starts no hook or server.",
    args: [AGENT_ARG],
    options: [WORKSPACE_OPTION, ["--timeout-ms <ms>", "how long --version may take (default 5000)"]],
    examples: ["check", "check muse --workspace ~/shop"],
    async run({ args: [agent], flags, env }) {
      const [{ check }, { renderCheck }] = await Promise.all([
        import("../../commands/check/run.js"),
        import("../../commands/check/text.js"),
      ]);
      const options = { workspace: flags.text("workspace"), timeoutMs: flags.integer("timeoutMs", 1) };
      return reply(await check({ ...env, runtime: agent ?? env.runtime }, options), renderCheck);
    },
  },
  {
    name: "fix",
    summary: "Show, or apply, the edits that mend a settings file",
    args: [AGENT_ARG],
    options: [
      ["--apply", "write the edits, and keep a backup"],
      ["--expect <plan>", "refuse if the files differ from that preview"],
      WORKSPACE_OPTION,
    ],
    examples: ["fix", "fix codex --apply"],
    async run({ args: [agent], flags, env }) {
      const [{ fix }, { renderFix }] = await Promise.all([
        import("../../commands/fix/run.js"),
        import("../../commands/fix/text.js"),
      ]);
      const options = { workspace: flags.text("workspace"), apply: flags.on("apply"), expect: flags.text("expect") };
      return reply(await fix({ ...env, runtime: agent ?? env.runtime }, options), renderFix);
    },
  },
  {
    name: "isolate",
    summary: "Run a command under an empty, temporary profile",
    details: "If a fault goes away there, local state causes it. Exits with the command's status.",
    args: [
      ["<agent>", "the agent under test"],
      ["<command...>", "the command, after --"],
    ],
    options: [["--keep-env <name>", "pass on one of the agent's variables (repeatable)"]],
    examples: ["isolate muse -- muse", "isolate codex --keep-env CODEX_API_KEY -- codex exec hello"],
    async run({ args: [runtime = "", ...command], flags, env }) {
      const { isolate } = await import("../../commands/isolate/run.js");
      const announce = (notice: string): void => void process.stderr.write(`${safeText(notice)}\n\n`);
      const result = await isolate(env, { runtime, command, keepVariables: flags.list("keepEnv"), announce });
      return reply(result, () => [], result.exit_code);
    },
  },
];
