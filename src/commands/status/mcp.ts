import { listing, sessionInput, tool } from "../kit/mcp.js";
import { status } from "./run.js";

export const tools = {
  status: tool(
    "What is happening now. Items are the running sessions of every agent, those that need the user first, each with its state and the findings of its present turn. A state with `inferred` set is a guess.",
    { session: sessionInput.optional() },
    async ({ session }, env) =>
      listing(await status(env, { selectors: session ? [session] : [], cache: false }), "sessions"),
  ),
};
