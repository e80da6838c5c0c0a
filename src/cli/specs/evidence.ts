import type { SessionChoice } from "../../sessions/current-session.js";
import { type CommandSpec, type Invocation, reply, SELECTOR_ARG } from "../spec.js";

const OPTIONAL_SELECTOR = ["[selector]", SELECTOR_ARG[1]] as const;
const SESSION_OPTIONS = [
  ["--session-id <id>", "the session, by any selector"],
  ["--session-log <file>", "the session, by its log"],
] as const;
const CURRENT_SESSION = "With no session named, it takes the one that runs this command. It never guesses the latest.";

function sessionChoice({ args: [selector], flags }: Invocation): SessionChoice {
  return { selector, sessionId: flags.text("sessionId"), sessionLog: flags.text("sessionLog") };
}

export const EVIDENCE_COMMANDS: readonly CommandSpec[] = [
  {
    name: "evidence",
    summary: "Show a short timeline of actions, without content",
    details: CURRENT_SESSION,
    args: [OPTIONAL_SELECTOR],
    options: [
      ...SESSION_OPTIONS,
      ["--workspace <dir>", "fail unless the session belongs to this folder"],
      ["--kind <kinds>", "only these kinds of event, such as hook,tool_result"],
      ["--path <text>", "only calls that name this path, and their results"],
      ["--tool <name>", "only this tool"],
      ["--run-id <id>", "only this run"],
      ["--from-seq <n>", "only from this sequence number"],
      ["--to-seq <n>", "only up to this sequence number"],
      ["--limit <n>", "the most events to show (default 80)"],
    ],
    examples: ["evidence 3f2a91", "evidence --workspace . --path src/cart.js", "evidence 3f2a91 --kind hook,approval"],
    async run(invocation) {
      const { flags, env } = invocation;
      const [{ evidence }, { renderEvidence }] = await Promise.all([
        import("../../commands/evidence/run.js"),
        import("../../commands/evidence/text.js"),
      ]);
      const result = await evidence(env, {
        ...sessionChoice(invocation),
        workspace: flags.text("workspace"),
        kinds: flags.list("kind").flatMap((kinds) => kinds.split(",")),
        path: flags.text("path"),
        tool: flags.text("tool"),
        runId: flags.text("runId"),
        fromSeq: flags.integer("fromSeq"),
        toSeq: flags.integer("toSeq"),
        limit: flags.integer("limit", 1),
      });
      return reply(result, renderEvidence);
    },
  },
  {
    name: "trace",
    summary: "Sum up a run: requests, tools, approvals, errors, time",
    details: CURRENT_SESSION,
    args: [OPTIONAL_SELECTOR],
    options: [...SESSION_OPTIONS, ["--run-id <id>", "this run, instead of the last"], ["--all-runs", "every run"]],
    examples: ["trace 3f2a91", "trace 3f2a91 --all-runs"],
    async run(invocation) {
      const { flags, env } = invocation;
      const [{ trace }, { renderTrace }] = await Promise.all([
        import("../../commands/trace/run.js"),
        import("../../commands/trace/text.js"),
      ]);
      const options = { ...sessionChoice(invocation), runId: flags.text("runId"), allRuns: flags.on("allRuns") };
      return reply(await trace(env, options), renderTrace);
    },
  },
];
