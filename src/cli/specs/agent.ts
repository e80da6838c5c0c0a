import type { CommandOutline } from "../../commands/completions/run.js";
import { EXIT } from "../../core/errors.js";
import { type CommandSpec, type Invocation, type Reply, reply } from "../spec.js";
import { stdoutStream } from "../stdio.js";

const SKILL_SYNTAX = {
  args: [["[agent]", "one agent; by default, each that is installed"]],
  options: [["--dry-run", "say what would change, and change nothing"]],
} as const;

async function runSkill(
  verb: "installSkill" | "uninstallSkill",
  { args: [agent], flags, env }: Invocation,
): Promise<Reply> {
  const [commands, { renderSkill }] = await Promise.all([
    import("../../commands/skill/run.js"),
    import("../../commands/skill/text.js"),
  ]);
  const result = await commands[verb]({ ...env, runtime: agent ?? env.runtime }, { dryRun: flags.on("dryRun") });
  return reply(result, renderSkill, result.targets.some(({ refusal }) => refusal) ? EXIT.failed : EXIT.answered);
}

export const AGENT_COMMANDS: readonly CommandSpec[] = [
  {
    name: "skill install",
    summary: "Install or update the skill; your edits are kept",
    ...SKILL_SYNTAX,
    examples: ["skill install", "skill install codex --dry-run"],
    run: (invocation) => runSkill("installSkill", invocation),
  },
  {
    name: "skill uninstall",
    summary: "Remove the skill; files that you changed are kept",
    ...SKILL_SYNTAX,
    examples: ["skill uninstall"],
    run: (invocation) => runSkill("uninstallSkill", invocation),
  },
  {
    name: "mcp",
    summary: "Serve the read-only commands to an agent, over stdio",
    details: "Your agent starts this command. It speaks the Model Context Protocol until its input closes.",
    examples: ["mcp"],
    async run({ env }) {
      await (await import("../../mcp/server.js")).serve(env, stdoutStream());
      return {};
    },
  },
];

/** It is given the list of commands, of which it is one itself. */
export function completionsCommand(outline: () => CommandOutline[]): CommandSpec {
  return {
    name: "completions",
    summary: "Print a completion script for bash, zsh or fish",
    args: [["<shell>", "bash, zsh or fish"]],
    examples: [
      "completions bash > ~/.local/share/bash-completion/completions/agent-doctor",
      "completions zsh >> ~/.zshrc",
      "completions fish > ~/.config/fish/completions/agent-doctor.fish",
    ],
    async run({ args: [shell = ""] }) {
      const { completions } = await import("../../commands/completions/run.js");
      return reply(
        completions(shell, outline()),
        (await import("../../commands/completions/text.js")).renderCompletions,
      );
    },
  };
}
