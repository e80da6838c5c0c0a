import { z } from "zod";
import { UsageError } from "../../core/errors.js";
import { listing, sessionInput, tool } from "../kit/mcp.js";
import { review } from "./run.js";
import { scopeOf } from "./scope.js";

export const tools = {
  review: tool(
    "Can this work be trusted? Items are what to look at: weakened tests, wipes, pushes, unbacked claims. Also gives the harms found, changed files and last checks.",
    { session: sessionInput.optional(), since_commit: z.string().optional().describe("In place of `session`.") },
    async ({ session, since_commit: sinceCommit }, env) => {
      const scope = await scopeOf({ selectors: session === undefined ? [] : [session], sinceCommit }, env);
      if (!scope) throw new UsageError("give `session` or `since_commit`");
      // A long session has hundreds of acts and claims, and the telling ones are among the items.
      const { acts: _acts, claims: _claims, ...rest } = await review(env, { ...scope, cache: false, quotes: true });
      return listing(rest, "look_at");
    },
  ),
};
