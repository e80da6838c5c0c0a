import { EXIT } from "../../core/errors.js";
import type { Invocation, Reply } from "../kit/command.js";
import { type ParentCommand, reply } from "../kit/command.js";
import { AGENT_ARG } from "../kit/parameters.js";

const SYNTAX = {
  args: [AGENT_ARG],
  options: [["--dry-run", "say what would change, and change nothing"]],
  writes: true,
} as const;

async function run(verb: "installSkill" | "uninstallSkill", { args: [agent], flags, env }: Invocation): Promise<Reply> {
  const commands = await import("./run.js");
  const { renderSkill } = await import("./text.js");
  const result = await commands[verb]({ ...env, runtime: agent ?? env.runtime }, { dryRun: flags.on("dryRun") });
  return reply(result, renderSkill, result.targets.some(({ refusal }) => refusal) ? EXIT.failed : EXIT.answered);
}

export const skillCommand: ParentCommand = {
  name: "skill",
  summary: "Install the skill that teaches an agent to use this tool",
  mcp: () => import("./mcp.js"),
  subcommands: [
    {
      name: "install",
      summary: "Install or update the skill; your edits are kept",
      ...SYNTAX,
      withoutExamples: true,
      examples: ["skill install", "skill install codex --dry-run"],
      run: (invocation) => run("installSkill", invocation),
    },
    {
      name: "uninstall",
      summary: "Remove the skill; files that you changed are kept",
      ...SYNTAX,
      withoutExamples: true,
      examples: ["skill uninstall"],
      run: (invocation) => run("uninstallSkill", invocation),
    },
  ],
};
