import { safeText } from "../../privacy/gate.js";
import { type Command, reply } from "../kit/command.js";

export const isolateCommand: Command = {
  name: "isolate",
  summary: "Run a command under an empty, temporary profile",
  details: "If a fault goes away there, local state causes it. Exits with the command's status.",
  args: [
    ["<agent>", "the agent under test"],
    ["<command...>", "the command, after --"],
  ],
  options: [["--keep-env <name>", "pass on one of the agent's variables (repeatable)"]],
  withoutExamples: true,
  examples: ["isolate muse -- muse", "isolate codex --keep-env CODEX_API_KEY -- codex exec hello"],
  writes: true,
  async run({ args: [runtime = "", ...command], flags, env }) {
    const { isolate } = await import("./run.js");
    const announce = (notice: string): void => void process.stderr.write(`${safeText(notice)}\n\n`);
    const result = await isolate(env, { runtime, command, keepVariables: flags.list("keepEnv"), announce });
    return reply(result, () => [], result.exit_code);
  },
};
