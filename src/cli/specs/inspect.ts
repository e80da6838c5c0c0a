import { DoctorError, EXIT } from "../../core/errors.js";
import { type CommandSpec, type Invocation, type Reply, reply, SELECTOR_ARG } from "../spec.js";

const DEFAULT_SPIKE_THRESHOLD = 50_000;

async function runSessions({ flags, env }: Invocation): Promise<Reply> {
  const options = { since: flags.text("since"), bucket: flags.text("bucket"), limit: flags.integer("limit", 1) };
  if (options.bucket && flags.on("all")) throw new DoctorError("--bucket and --all exclude each other");
  const { sessions } = await import("../../commands/sessions/run.js");
  const { renderSessions, renderSessionTable } = await import("../../commands/sessions/text.js");
  return reply(await sessions(env, options), env.standsInFor ? renderSessionTable : renderSessions);
}

async function runTranscript({ args: [selector = ""], flags, env }: Invocation): Promise<Reply> {
  const chosen = env.standsInFor ? flags.text("format") : flags.choice("format", ["markdown", "outline", "story"]);
  const format = chosen === "outline" ? "outline" : "markdown";
  const textMax = flags.on("fullText") ? Infinity : flags.integer("textMax", 1);
  const tool = flags.text("count");
  const { countTool, story, transcript, transcriptHealth } = await import("../../commands/transcript/run.js");
  const { renderStory, renderToolCount, renderTranscript, renderTranscriptHealth } = await import(
    "../../commands/transcript/text.js"
  );
  if (tool) return reply(await countTool(env, { selector, tool }), renderToolCount);
  if (flags.on("health")) return reply(await transcriptHealth(env, { selector }), renderTranscriptHealth);
  if (chosen === "story" && !env.standsInFor)
    return reply(await story(env, { selector, range: flags.text("range"), textMax }), renderStory);
  const result = await transcript(env, { selector, range: flags.text("range"), textMax });
  return reply(result, (gated, style) => renderTranscript(gated, format, style));
}

async function runApilog({ args: [selector = ""], flags, env }: Invocation): Promise<Reply> {
  const threshold = flags.integer("threshold") || DEFAULT_SPIKE_THRESHOLD;
  const { apilog, apilogHealth, validateApilog } = await import("../../commands/apilog/run.js");
  const { renderApiLog, renderApiLogHealth, renderValidation } = await import("../../commands/apilog/text.js");
  if (flags.on("validate")) {
    const validation = await validateApilog(env, { selector });
    return reply(validation, renderValidation, validation.clean ? EXIT.answered : EXIT.failed);
  }
  if (flags.on("health")) return reply(await apilogHealth(env, { selector }), renderApiLogHealth);
  const filter = { empty: flags.on("empty"), errors: flags.on("errors"), recompute: flags.on("recompute") };
  const spikeThreshold = flags.on("cacheSpikes") ? threshold : undefined;
  const layout = flags.on("summary") ? "summary" : env.standsInFor ? "wide" : "narrow";
  const result = await apilog(env, { selector, ...filter, spikeThreshold });
  return reply(result, (gated, style) => renderApiLog(gated, layout, style));
}

export const INSPECT_COMMANDS: readonly CommandSpec[] = [
  {
    name: "sessions",
    summary: "List sessions, newest first",
    options: [
      ["--since <time>", "only those changed since then: a duration or a date"],
      ["--bucket <name>", "only those of one project folder"],
      ["--all", "those of every project folder (the default)"],
      ["--limit <n>", "only the newest n"],
    ],
    examples: ["sessions --since 24h", "sessions --limit 5 --json"],
    run: runSessions,
  },
  {
    name: "locate",
    summary: "Show where a session's files are",
    args: [SELECTOR_ARG],
    examples: ["locate 3f2a91"],
    async run({ args: [selector = ""], env }) {
      const { locate } = await import("../../commands/locate/run.js");
      return reply(await locate(env, { selector }), (await import("../../commands/locate/text.js")).renderLocation);
    },
  },
  {
    name: "tree",
    summary: "Show a session's subagents, and theirs",
    args: [SELECTOR_ARG],
    options: [
      ["--depth <n>", "go this many levels down (at most 50, the default)"],
      ["--observers", "add the sessions that observe each one"],
    ],
    examples: ["tree 3f2a91", "tree 3f2a91 --depth 1 --observers"],
    async run({ args: [selector = ""], flags, env }) {
      const options = { selector, depth: flags.integer("depth"), observers: flags.on("observers") };
      const { tree } = await import("../../commands/tree/run.js");
      return reply(await tree(env, options), (await import("../../commands/tree/text.js")).renderTree);
    },
  },
  {
    name: "transcript",
    summary: "Print a session's conversation, or figures on it",
    args: [SELECTOR_ARG],
    options: [
      ["--range <range>", "only these entries: last:N, start:N or A-B, from 1"],
      ["--format <format>", "markdown (the default), outline (a line to an entry) or story (in brief)"],
      ["--text-max <n>", "cut each text and result at n bytes (default 200)"],
      ["--full-text", "cut nothing"],
      ["--count <tool>", "count the calls of one tool, apart from mentions of it"],
      ["--health", "count calls, errors, repeats, steering and corrupt lines"],
    ],
    examples: ["transcript 3f2a91 --range last:10", "transcript 3f2a91 --format story", "transcript 3f2a91 --health"],
    run: runTranscript,
  },
  {
    name: "apilog",
    summary: "List a session's calls to the model, with tokens and errors",
    details: "Totals cover every call. The list holds the last 100 that pass every filter given.",
    args: [SELECTOR_ARG],
    options: [
      ["--errors", "only attempts that failed"],
      ["--empty", "only responses with no text and no tool call"],
      ["--cache-spikes", "only calls with many uncached input tokens"],
      ["--threshold <n>", "the tokens that make a spike (default 50000)"],
      ["--recompute", "read the stored bodies of responses recorded as empty"],
      ["--summary", "print the totals alone"],
      ["--health", "count retry storms, unsettled calls and errors by class"],
      ["--validate", "list every damaged record, and exit 1 if there is one"],
    ],
    examples: ["apilog 3f2a91 --summary", "apilog 3f2a91 --errors", "apilog 3f2a91 --cache-spikes --threshold 20000"],
    run: runApilog,
  },
  {
    name: "jobs",
    summary: "List a session's background commands and subagents",
    args: [SELECTOR_ARG],
    options: [["--job <id>", "only this job"]],
    examples: ["jobs 3f2a91"],
    async run({ args: [selector = ""], flags, env }) {
      const { jobs } = await import("../../commands/jobs/run.js");
      const { renderJobs } = await import("../../commands/jobs/text.js");
      return reply(await jobs(env, { selector, job: flags.text("job") }), renderJobs);
    },
  },
  {
    name: "watches",
    summary: "Show what a session's watches delivered and dropped",
    args: [SELECTOR_ARG],
    options: [
      ["--watch <id>", "only this watch"],
      ["--self-loops", "only watches that fed on themselves until they were cut off"],
    ],
    examples: ["watches 3f2a91", "watches 3f2a91 --self-loops"],
    async run({ args: [selector = ""], flags, env }) {
      const options = { selector, watch: flags.text("watch"), selfLoops: flags.on("selfLoops") };
      const { watches } = await import("../../commands/watches/run.js");
      return reply(await watches(env, options), (await import("../../commands/watches/text.js")).renderWatches);
    },
  },
  {
    name: "mutations",
    summary: "Show whether a client's message arrived, and its fate",
    args: [SELECTOR_ARG],
    examples: ["mutations 3f2a91"],
    async run({ args: [selector = ""], env }) {
      const { mutations } = await import("../../commands/mutations/run.js");
      return reply(
        await mutations(env, { selector }),
        (await import("../../commands/mutations/text.js")).renderMutations,
      );
    },
  },
  {
    name: "turnids",
    summary: "Find stored turn ids that collide with generated ones",
    examples: ["turnids"],
    async run({ env }) {
      const { turnids } = await import("../../commands/turnids/run.js");
      return reply(await turnids(env), (await import("../../commands/turnids/text.js")).renderTurnIds);
    },
  },
  {
    name: "plugins",
    summary: "Check a plugin store: its registry, plugins and marketplaces",
    options: [["--store-root <dir>", "the store to check (default: that of serf/evener)"]],
    examples: ["plugins", "plugins --store-root ~/.claude/plugins"],
    async run({ flags, env }) {
      const { plugins } = await import("../../commands/plugins/run.js");
      const { renderPlugins } = await import("../../commands/plugins/text.js");
      return reply(await plugins(env, { storeRoot: flags.text("storeRoot") }), renderPlugins);
    },
  },
];
