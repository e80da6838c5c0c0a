import { type Command, reply } from "../kit/command.js";
import { SELECTOR_ARG } from "../kit/parameters.js";

export const lockCommand: Command = {
  name: "lock",
  summary: "Say whether a process has a session open",
  details: "Probes the lease and lets go at once. It never changes a lock file or signals its owner.",
  args: [SELECTOR_ARG],
  options: [["--watch-ms <ms>", "how long to watch the log for activity (default 1500)"]],
  examples: ["lock 3f2a91", "lock muse:01a011 --watch-ms 10000"],
  views: [{ name: "lock", shows: "whether a process has it open" }],
  async run({ args: [selector = ""], flags, env }) {
    const { inspectLock } = await import("../../locks/report.js");
    const { selectStoredSession } = await import("../../sessions/select.js");
    const { renderLock } = await import("../../terminal/lock.js");
    const options = { watchMs: flags.integer("watchMs") };
    return reply(await inspectLock(env, selectStoredSession(selector, env), options), renderLock);
  },
};
