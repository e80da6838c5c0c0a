import { type Command, reply } from "../kit/command.js";
import { SELECTOR_ARG } from "../kit/parameters.js";

export const jobsCommand: Command = {
  name: "jobs",
  summary: "List a session's background commands and subagents",
  args: [SELECTOR_ARG],
  options: [["--job <id>", "only this job"]],
  examples: ["jobs 3f2a91"],
  views: [{ name: "jobs", shows: "background commands", list: "jobs" }],
  async run({ args: [selector = ""], flags, env }) {
    const { jobs } = await import("./run.js");
    const { renderJobs } = await import("./text.js");
    return reply(await jobs(env, { selector, job: flags.text("job") }), renderJobs);
  },
};
