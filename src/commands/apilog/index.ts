import { EXIT } from "../../core/errors.js";
import { type Command, reply } from "../kit/command.js";
import { SELECTOR_ARG } from "../kit/parameters.js";

const DEFAULT_SPIKE_THRESHOLD = 50_000;

export const apilogCommand: Command = {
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
    ["--wide", "print every column, however wide"],
    ["--health", "count retry storms, unsettled calls and errors by class"],
    ["--validate", "list every damaged record, and exit 1 if there is one"],
  ],
  examples: ["apilog 3f2a91 --summary", "apilog 3f2a91 --errors", "apilog 3f2a91 --cache-spikes --threshold 20000"],
  views: [
    { name: "apilog", shows: "token totals, and the last 100 model calls", list: "calls" },
    { name: "api_errors", shows: "the last 100 failed model calls", flags: { errors: true }, list: "calls" },
  ],
  async run({ args: [selector = ""], flags, env }) {
    const { apilog, apilogHealth, validateApilog } = await import("./run.js");
    const { renderApiLog, renderApiLogHealth, renderValidation } = await import("./text.js");
    const threshold = flags.integer("threshold") || DEFAULT_SPIKE_THRESHOLD;
    if (flags.on("validate")) {
      const validation = await validateApilog(env, { selector });
      return reply(validation, renderValidation, validation.clean ? EXIT.answered : EXIT.failed);
    }
    if (flags.on("health")) return reply(await apilogHealth(env, { selector }), renderApiLogHealth);
    const filter = { empty: flags.on("empty"), errors: flags.on("errors"), recompute: flags.on("recompute") };
    const spikeThreshold = flags.on("cacheSpikes") ? threshold : undefined;
    const layout = flags.on("summary") ? "summary" : flags.on("wide") ? "wide" : "narrow";
    const result = await apilog(env, { selector, ...filter, spikeThreshold });
    return reply(result, (gated, style) => renderApiLog(gated, layout, style));
  },
};
