import { runnable, type Subcommand } from "../commands/kit/command.js";
import { COMMANDS } from "../commands/registry.js";
import { LISTING_OPTIONS } from "../commands/sessions/options.js";

const NAMES = "sessions locate tree transcript apilog jobs watches mutations turnids plugins audit".split(" ");
const FORMAT_OPTION = ["--format <format>", "markdown (the default), or outline: a line to an entry"] as const;

function asInGo(command: Subcommand): Subcommand {
  if (command.name === "sessions")
    return {
      ...command,
      options: LISTING_OPTIONS,
      run: async (call) => (await import("./sessions.js")).runSessions(call),
    };
  if (command.name === "audit")
    return { ...command, run: async (call) => (await import("./audit.js")).runGoAudit(call) };
  const options = command.options
    ?.filter(([syntax]) => syntax !== "--wide")
    .map((option) => (option[0] === FORMAT_OPTION[0] ? FORMAT_OPTION : option));
  return { ...command, options };
}

/** These are about evener alone, so `agent-doctor` has no command like them. */
const EVENER_COMMANDS: Subcommand[] = [
  {
    name: "lifecycle",
    summary: "List the states of sessions, turns, jobs and delegates, and what may follow each",
    examples: [],
    run: async () => (await import("./lifecycle.js")).lifecycle(),
  },
  {
    name: "reconstruct",
    summary: "Rebuild a lost transcript from an AgentsView archive, into a new folder",
    args: [["<selector>", "the session's whole id"]],
    options: [
      ["--agentsview-db <file>", "AgentsView's sessions.db"],
      ["--meta <file>", "the session's .meta.json"],
      ["--mutations <file>", "its journal of client mutations, if that survives"],
      ["--output-dir <dir>", "a folder that does not exist yet"],
    ],
    examples: [],
    run: async (call) => (await import("./reconstruct/run.js")).reconstruct(call),
  },
];

/** The commands that the Go tools have, with their options and their layout. */
export const GO_COMMANDS = [
  ...runnable(COMMANDS)
    .filter(({ name }) => NAMES.includes(name))
    .map(asInGo),
  ...EVENER_COMMANDS,
];
