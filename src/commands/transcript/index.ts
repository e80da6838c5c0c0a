import { type Command, reply } from "../kit/command.js";
import { SELECTOR_ARG } from "../kit/parameters.js";

export const transcriptCommand: Command = {
  name: "transcript",
  everyday: true,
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
  views: [{ name: "health", shows: "counts of calls, errors and repeats", flags: { health: true } }],
  mcp: () => import("./mcp.js"),
  async run({ args: [selector = ""], flags, env }) {
    const { countTool, story, transcript, transcriptHealth } = await import("./run.js");
    const { renderStory, renderToolCount, renderTranscript, renderTranscriptHealth } = await import("./text.js");
    const format = flags.choice("format", ["markdown", "outline", "story"]) ?? "markdown";
    const textMax = flags.on("fullText") ? Infinity : flags.integer("textMax", 1);
    const tool = flags.text("count");
    if (tool) return reply(await countTool(env, { selector, tool }), renderToolCount);
    if (flags.on("health")) return reply(await transcriptHealth(env, { selector }), renderTranscriptHealth);
    if (format === "story")
      return reply(await story(env, { selector, range: flags.text("range"), textMax }), renderStory);
    const result = await transcript(env, { selector, range: flags.text("range"), textMax });
    return reply(result, (gated, style) => renderTranscript(gated, format, style));
  },
};
