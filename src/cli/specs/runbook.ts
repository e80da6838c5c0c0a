import type { Targets } from "../../commands/runbook/test.js";
import { EXIT } from "../../core/errors.js";
import { type CommandSpec, type Flags, reply } from "../spec.js";

const RUNBOOK_ARG = ["<runbook>", "a runbook's name, or the path of one"] as const;
export const RUNBOOK_FOLDERS = ["user", "project"] as const;
export const TARGET_OPTIONS = [
  ["--healthy <selector>", "a session that must have no finding (repeatable)"],
  ["--broken <selector>", "a session that must have one (repeatable)"],
] as const;

/** The values of an option that may be repeated, or separated by commas. */
export function selectorsIn(flags: Flags, name: string): string[] {
  return flags
    .list(name)
    .flatMap((list) => list.split(",").map((selector) => selector.trim()))
    .filter(Boolean);
}

export function targetsIn(flags: Flags): Targets {
  return { healthy: selectorsIn(flags, "healthy"), broken: selectorsIn(flags, "broken") };
}

export const RUNBOOK_COMMANDS: readonly CommandSpec[] = [
  {
    name: "runbook list",
    summary: "List the runbooks, and the folders that they load from",
    examples: ["runbook list"],
    async run({ env }) {
      const { listRunbooks } = await import("../../commands/runbook/run.js");
      return reply(await listRunbooks(env), (await import("../../commands/runbook/text.js")).renderRunbookList);
    },
  },
  {
    name: "runbook show",
    summary: "Print a runbook",
    args: [RUNBOOK_ARG],
    examples: ["runbook show error-loop"],
    async run({ args: [runbook = ""], env }) {
      const { showRunbook } = await import("../../commands/runbook/run.js");
      return reply(showRunbook(env, runbook), ({ text }) => [text.trimEnd()]);
    },
  },
  {
    name: "runbook new",
    summary: "Write a runbook to start from",
    args: [["<name>", "lower-case letters, digits and hyphens"]],
    options: [["--to <folder>", "user or project, to load it at once (default: a draft here)"]],
    examples: ["runbook new force-push", "runbook new force-push --to project"],
    async run({ args: [name = ""], flags, env }) {
      const { newRunbook } = await import("../../commands/runbook/run.js");
      const { renderNewRunbook } = await import("../../commands/runbook/text.js");
      return reply(newRunbook(env, { name, to: flags.choice("to", RUNBOOK_FOLDERS) }), renderNewRunbook);
    },
  },
  {
    name: "runbook check",
    summary: "Name the line of each mistake, and exit 1 if there is one",
    args: [["[runbook...]", "names or paths; by default, every runbook"]],
    examples: ["runbook check", "runbook check force-push.md"],
    async run({ args, env }) {
      const review = await (await import("../../commands/runbook/run.js")).checkRunbooks(env, args);
      const { renderRunbookReview } = await import("../../commands/runbook/text.js");
      return reply(review, renderRunbookReview, review.valid ? EXIT.answered : EXIT.failed);
    },
  },
  {
    name: "runbook test",
    summary: "Try a runbook on a healthy and a broken session",
    details: "Exits 1 unless each healthy session has no finding and each broken one has.",
    args: [RUNBOOK_ARG],
    options: TARGET_OPTIONS,
    examples: ["runbook test force-push.md --healthy 3f2a91 --broken 019e7d96"],
    async run({ args: [runbook = ""], flags, env }) {
      const test = await (await import("../../commands/runbook/test.js")).testRunbook(env, runbook, targetsIn(flags));
      const { renderRunbookTest } = await import("../../commands/runbook/text.js");
      return reply(test, renderRunbookTest, test.passed ? EXIT.answered : EXIT.failed);
    },
  },
  {
    name: "runbook metrics",
    summary: "List what a check can test",
    examples: ["runbook metrics"],
    async run() {
      const { listMetrics } = await import("../../commands/runbook/run.js");
      return reply(listMetrics(), (await import("../../commands/runbook/text.js")).renderMetrics);
    },
  },
];
