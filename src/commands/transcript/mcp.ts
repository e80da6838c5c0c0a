import { z } from "zod";
import { listing, sessionInput, tool } from "../kit/mcp.js";
import { transcript } from "./run.js";

export const tools = {
  transcript: tool(
    "Read a short stretch of a session's conversation, such as the entries that a finding points to. Items are entries, with previews of text, arguments and results.",
    {
      session: sessionInput,
      range: z.string().default("last:20").describe("last:N, start:N or A-B, counting from 1."),
      text_max: z.int().min(1).max(4000).default(200).describe("Cut each text at this many bytes."),
    },
    async ({ session: selector, range, text_max }, env) =>
      listing(await transcript(env, { selector, range, textMax: text_max }), "turns"),
  ),
};
