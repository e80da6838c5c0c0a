import { EXIT } from "../../core/errors.js";
import { type ParentCommand, reply } from "../kit/command.js";
import { RUNBOOK_FOLDERS, TARGET_OPTIONS, targetsIn } from "../kit/parameters.js";

const RUNBOOK_ARG = ["<runbook>", "a runbook's name, or the path of one"] as const;

export const runbookCommand: ParentCommand = {
  name: "runbook",
  summary: "List, write, check and test runbooks",
  mcp: () => import("./mcp.js"),
  subcommands: [
    {
      name: "list",
      summary: "List the runbooks, and the folders that they load from",
      withoutExamples: true,
      examples: ["runbook list"],
      async run({ env }) {
        const { listRunbooks } = await import("./run.js");
        const { renderRunbookList } = await import("./text.js");
        return reply(await listRunbooks(env), renderRunbookList);
      },
    },
    {
      name: "show",
      summary: "Print a runbook",
      args: [RUNBOOK_ARG],
      withoutExamples: true,
      examples: ["runbook show error-loop"],
      async run({ args: [runbook = ""], env }) {
        const { showRunbook } = await import("./run.js");
        return reply(showRunbook(env, runbook), ({ text }) => [text.trimEnd()]);
      },
    },
    {
      name: "new",
      summary: "Write a runbook to start from",
      args: [["<name>", "lower-case letters, digits and hyphens"]],
      options: [["--to <folder>", "user or project, to load it at once (default: a draft here)"]],
      withoutExamples: true,
      examples: ["runbook new force-push", "runbook new force-push --to project"],
      writes: true,
      async run({ args: [name = ""], flags, env }) {
        const { newRunbook } = await import("./run.js");
        const { renderNewRunbook } = await import("./text.js");
        return reply(newRunbook(env, { name, to: flags.choice("to", RUNBOOK_FOLDERS) }), renderNewRunbook);
      },
    },
    {
      name: "check",
      summary: "Name the line of each mistake, and exit 1 if there is one",
      args: [["[runbook...]", "names or paths; by default, every runbook"]],
      withoutExamples: true,
      examples: ["runbook check", "runbook check force-push.md"],
      async run({ args, env }) {
        const { checkRunbooks } = await import("./run.js");
        const { renderRunbookReview } = await import("./text.js");
        const review = await checkRunbooks(env, args);
        return reply(review, renderRunbookReview, review.valid ? EXIT.answered : EXIT.failed);
      },
    },
    {
      name: "test",
      summary: "Try a runbook on a healthy and a broken session",
      details: "Exits 1 unless each healthy session has no finding and each broken one has.",
      args: [RUNBOOK_ARG],
      options: TARGET_OPTIONS,
      examples: ["runbook test force-push.md --healthy 3f2a91 --broken 019e7d96"],
      async run({ args: [runbook = ""], flags, env }) {
        const { testRunbook } = await import("../../diagnosis/runbook-test.js");
        const { renderRunbookTest } = await import("./text.js");
        const test = await testRunbook(env, runbook, targetsIn(flags));
        return reply(test, renderRunbookTest, test.passed ? EXIT.answered : EXIT.failed);
      },
    },
    {
      name: "metrics",
      summary: "List what a check can test",
      withoutExamples: true,
      examples: ["runbook metrics"],
      async run() {
        const { listMetrics } = await import("./run.js");
        const { renderMetrics } = await import("./text.js");
        return reply(listMetrics(), renderMetrics);
      },
    },
  ],
};
