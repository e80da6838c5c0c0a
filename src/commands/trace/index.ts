import { type Command, reply } from "../kit/command.js";
import { CURRENT_SESSION, OPTIONAL_SELECTOR, SESSION_OPTIONS, sessionChoice } from "../kit/parameters.js";

export const traceCommand: Command = {
  name: "trace",
  summary: "Sum up a run: requests, tools, approvals, errors, time",
  details: CURRENT_SESSION,
  args: [OPTIONAL_SELECTOR],
  options: [...SESSION_OPTIONS, ["--run-id <id>", "this run, instead of the last"], ["--all-runs", "every run"]],
  examples: ["trace 3f2a91", "trace 3f2a91 --all-runs"],
  views: [
    {
      name: "trace",
      shows: "each run's requests, tools, approvals, errors and time",
      flags: { allRuns: true },
      list: "runs",
    },
  ],
  async run(invocation) {
    const { trace } = await import("./run.js");
    const { renderTrace } = await import("./text.js");
    const { flags, env } = invocation;
    const options = { ...sessionChoice(invocation), runId: flags.text("runId"), allRuns: flags.on("allRuns") };
    return reply(await trace(env, options), renderTrace);
  },
};
