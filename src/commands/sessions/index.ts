import { isTerminal } from "../../terminal/stdio.js";
import { type Command, reply } from "../kit/command.js";
import { NO_CACHE_OPTION, QUOTE_OPTIONS, wantsQuotes } from "../kit/parameters.js";
import { whileReading } from "../kit/reading.js";
import { LISTING_OPTIONS, listingOptionsIn } from "./options.js";

const SHOWN_IN_TERMINAL = 10;

export const sessionsCommand: Command = {
  name: "sessions",
  everyday: true,
  summary: "List or find sessions, newest first",
  details: `A terminal shows the newest ${SHOWN_IN_TERMINAL} unless --limit says otherwise. Searches ignore case, except for --file.`,
  options: [
    ...LISTING_OPTIONS,
    ["--workspace <dir>", "only those of this folder"],
    ["--file <path>", "only those with a call that names this file; the end of its path is enough"],
    ["--command <text>", "only those that ran a shell command with this text"],
    ["--text <text>", "only those with this text in a prompt, an answer, a call or a result"],
    ...QUOTE_OPTIONS,
    NO_CACHE_OPTION,
  ],
  examples: ["sessions --since 24h", "sessions --file src/cart.ts", 'sessions --command "git push" --limit 5 --json'],
  mcp: () => import("./mcp.js"),
  async run(invocation) {
    const { sessions } = await import("./run.js");
    const { renderSessions } = await import("./text.js");
    const { flags, env } = invocation;
    const listing = listingOptionsIn(flags);
    const options = {
      ...listing,
      limit: listing.limit ?? (isTerminal("stdout") && !flags.on("json") ? SHOWN_IN_TERMINAL : undefined),
      workspace: flags.nonEmpty("workspace"),
      file: flags.nonEmpty("file"),
      command: flags.nonEmpty("command"),
      text: flags.nonEmpty("text"),
      quotes: wantsQuotes(invocation),
    };
    return reply(await whileReading(flags, (reading) => sessions(env, { ...options, ...reading })), renderSessions);
  },
};
