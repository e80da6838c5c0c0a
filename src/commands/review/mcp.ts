import { z } from "zod";
import { UsageError } from "../../core/errors.js";
import { loadTask } from "../../opinions/task.js";
import { listing, sessionInput, tool } from "../kit/mcp.js";
import { parseAnswer } from "./opinion/answer-file.js";
import { byAnswer, onlySelector, packet } from "./opinion/by-hand.js";
import { review } from "./run.js";
import { scopeOf } from "./scope.js";

/** A page of 20 such items is full. */
const ITEM_CHARACTERS = 700;

const partInput = z.int().min(1).optional().describe("Only this part of a long session's packet.");

function inItems(lines: readonly string[]): string[] {
  const items: string[] = [];
  for (const line of lines) {
    const isOpen = (items.at(-1)?.length ?? Infinity) < ITEM_CHARACTERS;
    items.push(isOpen ? `${items.pop()}\n${line}` : line);
  }
  return items;
}

export const tools = {
  review: tool(
    "Can this work be trusted? Items are what to look at: weakened tests, wipes, pushes, unbacked claims. Also gives the harms found, changed files and last checks.",
    {
      session: sessionInput.optional(),
      since_commit: z.string().optional().describe("In place of `session`."),
      answer: z.string().optional().describe("Your JSON answer to `packet`. It is checked against the log."),
      part: partInput,
    },
    async ({ session, since_commit: sinceCommit, answer, part }, env) => {
      const scope = await scopeOf({ selectors: session === undefined ? [] : [session], sinceCommit }, env);
      if (!scope) throw new UsageError("give `session` or `since_commit`");
      const consult =
        answer === undefined
          ? undefined
          : byAnswer(onlySelector(scope), parseAnswer(answer, "the answer"), part, {
              env,
              task: loadTask(env),
              keeps: false,
            });
      // A long session has hundreds of acts and claims, and the telling ones are among the items.
      const {
        acts: _acts,
        claims: _claims,
        ...rest
      } = await review(env, { ...scope, cache: false, quotes: true, consult });
      return listing(rest, "look_at");
    },
  ),
  packet: tool(
    "Judge a session yourself, for what rules cannot see. The first page has the `task`, and the items are the record. Read all pages, then give `review` your answer.",
    { session: sessionInput, part: partInput },
    async ({ session, part }, env) => {
      const { task, record, warnings: _, ...context } = packet(env, session, part);
      return { task, items: inItems(record), context };
    },
  ),
};
