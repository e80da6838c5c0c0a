import { UsageError } from "../../core/errors.js";
import { type Command, type Invocation, type Reply, reply } from "../kit/command.js";
import { AGENT_ARG, WORKSPACE_OPTION } from "../kit/parameters.js";
import { whileReading } from "../kit/reading.js";

async function answerWithRemedies({ flags, env }: Invocation): Promise<Reply> {
  const { fixRemedies } = await import("./remedies/run.js");
  const { renderRemedies } = await import("./remedies/text.js");
  if (flags.on("apply") && flags.on("undo")) throw new UsageError("give --apply or --undo, but not both");
  const options = {
    workspace: flags.nonEmpty("workspace"),
    action: flags.on("apply") ? ("apply" as const) : flags.on("undo") ? ("undo" as const) : undefined,
    only: flags.nonEmpty("only") === undefined ? undefined : flags.items("only"),
    since: flags.text("since"),
    expect: flags.text("expect"),
  };
  const result = await whileReading(flags, (reading) => fixRemedies(env, { ...options, ...reading }));
  return reply(result, renderRemedies, options.action && result.remedies.some(({ fault }) => fault) ? 1 : 0);
}

export const fixCommand: Command = {
  name: "fix",
  summary: "Mend a settings file, or apply this workspace's remedies",
  details: "It shows each edit, and writes nothing without --apply or --undo.",
  args: [AGENT_ARG],
  options: [
    ["--remedies", "the remedies for this workspace's troubles, in place of faults in the settings"],
    ["--apply", "write the edits, and keep a backup"],
    ["--undo", "take out the remedies that --apply wrote"],
    ["--only <id>", "only this remedy, or those of this category (repeatable)"],
    ["--since <time>", "only remedies for sessions active since then: 7d, 2026-03-31"],
    ["--expect <plan>", "refuse if the files differ from that preview"],
    WORKSPACE_OPTION,
  ],
  withoutExamples: true,
  examples: ["fix", "fix codex --apply", "fix --remedies", "fix --remedies --apply", "fix --remedies --undo"],
  writes: ["--apply", "--undo"],
  async run(invocation) {
    const { args, flags } = invocation;
    const env = { ...invocation.env, runtime: args[0] ?? invocation.env.runtime };
    if (flags.on("remedies") || flags.on("undo")) return answerWithRemedies({ ...invocation, env });
    if (flags.text("only") !== undefined || flags.text("since") !== undefined)
      throw new UsageError("--only and --since are for --remedies");
    const { fix } = await import("./run.js");
    const { renderFix } = await import("./text.js");
    const options = { workspace: flags.text("workspace"), apply: flags.on("apply"), expect: flags.text("expect") };
    return reply(await fix(env, options), renderFix);
  },
};
