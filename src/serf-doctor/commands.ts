import { type Run, runnable, type Subcommand } from "../commands/kit/command.js";
import { COMMANDS } from "../commands/registry.js";

const NAMES = "sessions locate tree transcript apilog jobs watches mutations turnids plugins audit".split(" ");
const FORMAT_OPTION = ["--format <format>", "markdown (the default), or outline: a line to an entry"] as const;

async function loadWithTable(sessions: Subcommand): Promise<Run> {
  const run = await sessions.load();
  const { renderSessionTable } = await import("./session-table.js");
  return async (invocation) => ({ ...(await run(invocation)), render: renderSessionTable });
}

function asInGo(command: Subcommand): Subcommand {
  const options = command.options
    ?.filter(([syntax]) => syntax !== "--wide")
    .map((option) => (option[0] === FORMAT_OPTION[0] ? FORMAT_OPTION : option));
  return { ...command, options, load: command.name === "sessions" ? () => loadWithTable(command) : command.load };
}

/** The commands that the Go tools have, with their options and their layout. */
export const GO_COMMANDS = runnable(COMMANDS)
  .filter(({ name }) => NAMES.includes(name))
  .map(asInGo);
