import { z } from "zod";
import { listing, sessionInput, tool } from "../kit/mcp.js";
import { story, transcript } from "./run.js";

export const tools = {
  transcript: tool(
    "Read a short stretch of a session's conversation, such as the entries that a finding points to. Items are entries, with previews of text, arguments and results. The story tells the whole session in brief.",
    {
      session: sessionInput,
      format: z.enum(["entries", "story"]).default("entries"),
      range: z.string().optional().describe("last:N, start:N or A-B, counting from 1. Entries default to last:20."),
      text_max: z
        .int()
        .min(1)
        .max(4000)
        .optional()
        .describe("Cut each text at this many bytes. Entries default to 200."),
    },
    async ({ session: selector, format, range, text_max: textMax }, env) =>
      format === "story"
        ? listing(await story(env, { selector, range, textMax }), "steps")
        : listing(await transcript(env, { selector, range: range ?? "last:20", textMax }), "turns"),
  ),
};
