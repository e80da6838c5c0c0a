import { type CommandSpec, reply, SELECTOR_ARG } from "../spec.js";

export const RESUME_COMMANDS: readonly CommandSpec[] = [
  {
    name: "lock",
    summary: "Say whether a process has a session open",
    details: "Probes the lease and lets go at once. It never changes a lock file or signals its owner.",
    args: [SELECTOR_ARG],
    options: [["--watch-ms <ms>", "how long to watch the log for activity (default 1500)"]],
    examples: ["lock 3f2a91", "lock muse:01a011 --watch-ms 10000"],
    async run({ args: [selector = ""], flags, env }) {
      const [{ lock }, { renderLock }] = await Promise.all([
        import("../../commands/lock/run.js"),
        import("../../commands/lock/text.js"),
      ]);
      return reply(await lock(env, { selector, watchMs: flags.integer("watchMs") }), renderLock);
    },
  },
  {
    name: "resumable",
    summary: "Say whether a resume will work, and rescue one that will not",
    args: [SELECTOR_ARG],
    options: [
      ["--rescue", "write a repaired copy under a new id"],
      ["--workspace <dir>", "with --rescue, the folder that the project moved to"],
    ],
    examples: ["resumable 3f2a91", "resumable 3f2a91 --rescue"],
    async run({ args: [selector = ""], flags, env }) {
      const [{ resumable }, { renderResumable }] = await Promise.all([
        import("../../commands/resumable/run.js"),
        import("../../commands/resumable/text.js"),
      ]);
      const options = { selector, rescue: flags.on("rescue"), workspace: flags.text("workspace") };
      return reply(await resumable(env, options), renderResumable);
    },
  },
];
