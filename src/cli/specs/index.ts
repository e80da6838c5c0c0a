import type { CommandOutline } from "../../commands/completions/run.js";
import type { CommandSpec } from "../spec.js";
import { AGENT_COMMANDS, completionsCommand } from "./agent.js";
import { AUDIT_COMMANDS } from "./audit.js";
import { DIAGNOSE_COMMANDS } from "./diagnose.js";
import { EVIDENCE_COMMANDS } from "./evidence.js";
import { INSPECT_COMMANDS } from "./inspect.js";
import { INSTALL_COMMANDS } from "./install.js";
import { RESUME_COMMANDS } from "./resume.js";
import { SHARE_COMMANDS } from "./share.js";

export const DEFAULT_COMMAND = "diagnose";

/** The commands, under the question that each group answers. */
export const COMMAND_GROUPS: readonly (readonly [string, readonly CommandSpec[]])[] = [
  ["What is wrong?", DIAGNOSE_COMMANDS],
  ["Is the install sound?", INSTALL_COMMANDS],
  ["Why will it not resume?", RESUME_COMMANDS],
  ["What happened?", [...INSPECT_COMMANDS, ...EVIDENCE_COMMANDS]],
  ["Does this pattern recur?", AUDIT_COMMANDS],
  ["How do I share or study it?", SHARE_COMMANDS],
  ["How do my agent and my shell use it?", [...AGENT_COMMANDS, completionsCommand(() => outlineOfCommands())]],
];

/** For commands that only hold subcommands. */
export const PARENT_SUMMARIES: Readonly<Record<string, string>> = {
  runbook: "List, write, check and test runbooks",
  repair: "Add or change a runbook, or propose a patch, under guard",
  skill: "Install the skill that teaches an agent to use this tool",
};

export const COMMON_OPTIONS = [
  ["--json", "print JSON"],
  ["--runtime <agent>", "look at one agent only"],
  ["--state-dir <dir>", "read this folder instead of the agents' own"],
] as const;

/** Every word that can be typed as a command, with what may follow it. */
function outlineOfCommands(): CommandOutline[] {
  const specs = COMMAND_GROUPS.flatMap(([, group]) => group);
  return [
    ...Object.entries(PARENT_SUMMARIES).map(([name, summary]) => ({ name, summary })),
    ...specs.map((spec) => ({ ...spec, options: [...(spec.options ?? []), ...COMMON_OPTIONS] })),
  ];
}
