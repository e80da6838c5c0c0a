/** What a command's `mcp.ts` is written with. */

import { z } from "zod";
import type { Environment } from "../../core/environment.js";

export type Paging = { offset: number; limit: number };

/** A command's result, as the list that is paged and the rest. */
export interface Answer {
  items: readonly unknown[];
  context: unknown;
  /** The number of items in all, if the command stopped after the ones that this page needs. */
  total?: number;
  /** What the agent is to do with the items. It is ours and no log's, so it stands apart from them. */
  task?: string;
}

export interface Tool {
  description: string;
  inputs: z.ZodRawShape;
  answer(input: unknown, env: Environment, paging: Paging): Promise<Answer>;
}

export interface McpOffer {
  /** By name. A tool only reads. */
  tools?: Record<string, Tool>;
  /** Markdown pages. */
  resources?: { name: string; uri: string; text: string }[];
}

export const sessionInput = z.string().min(1).describe("A session's ref, id, unique id prefix or log path.");
export const sinceInput = z.string().optional().describe("Only sessions active since then: 90m, 7d, 2026-03-31.");

export function tool<Shape extends z.ZodRawShape>(
  description: string,
  inputs: Shape,
  answer: (input: z.infer<z.ZodObject<Shape>>, env: Environment, paging: Paging) => Promise<Answer>,
): Tool {
  return { description, inputs, answer: (input, env, paging) => answer(z.object(inputs).parse(input), env, paging) };
}

type ListKey<Result> = {
  [Key in keyof Result]-?: NonNullable<Result[Key]> extends readonly unknown[] ? Key : never;
}[keyof Result];

/** A result whose list under `key` is paged. */
export function listing<Result extends object>(result: Result, key: ListKey<Result>): Answer {
  const { [key]: items, ...context } = result;
  return { items: Array.isArray(items) ? items : [], context };
}
