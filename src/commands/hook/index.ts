import type { Invocation, Reply } from "../kit/command.js";
import { type ParentCommand, reply } from "../kit/command.js";

const AGENT = "an agent that runs hooks";
const STEER = ["--steer", "tell the model too, and let the hook refuse one stop"] as const;
const DRY_RUN = ["--dry-run", "show the edit, and change nothing"] as const;

async function run(
  verb: "installHook" | "uninstallHook",
  { args: [agent = ""], flags, env }: Invocation,
): Promise<Reply> {
  const commands = await import("./install.js");
  const { renderHookEdit } = await import("./text.js");
  return reply(
    await commands[verb](agent, env, { steer: flags.on("steer"), dryRun: flags.on("dryRun") }),
    renderHookEdit,
  );
}

export const hookCommand: ParentCommand = {
  name: "hook",
  everyday: true,
  summary: "Be told of a loop or a false claim while it happens",
  subcommands: [
    {
      name: "install",
      summary: "Add the hook to the agent's settings, after a backup",
      args: [["<agent>", AGENT]],
      options: [STEER, DRY_RUN],
      withoutExamples: true,
      examples: ["hook install claude-code", "hook install codex --steer"],
      writes: true,
      run: (invocation) => run("installHook", invocation),
    },
    {
      name: "uninstall",
      summary: "Take the hook out of the agent's settings",
      args: [["<agent>", AGENT]],
      options: [DRY_RUN],
      withoutExamples: true,
      examples: ["hook uninstall claude-code"],
      writes: true,
      run: (invocation) => run("uninstallHook", invocation),
    },
    {
      name: "run",
      summary: "Answer one event on standard input; the agent runs this",
      details: "It exits 0 whatever goes wrong. `agent-doctor check` shows its last error.",
      args: [["[agent]", AGENT]],
      options: [STEER],
      withoutExamples: true,
      examples: ["hook run codex < event.json"],
      neverFails: true,
      async run({ args, flags, env }) {
        const { runHook } = await import("./run.js");
        await runHook(args, flags.on("steer"), env);
        return {};
      },
    },
  ],
};
