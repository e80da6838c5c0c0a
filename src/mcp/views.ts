import { apilog } from "../commands/apilog/run.js";
import { claims } from "../commands/claims/run.js";
import { jobs } from "../commands/jobs/run.js";
import { locate } from "../commands/locate/run.js";
import { lock } from "../commands/lock/run.js";
import { mutations } from "../commands/mutations/run.js";
import { resumable } from "../commands/resumable/run.js";
import { trace } from "../commands/trace/run.js";
import { transcriptHealth } from "../commands/transcript/run.js";
import { tree } from "../commands/tree/run.js";
import { watches } from "../commands/watches/run.js";
import type { Environment } from "../core/environment.js";
import type { Answer } from "./page.js";

type ListKey<Result> = {
  [Key in keyof Result]-?: NonNullable<Result[Key]> extends readonly unknown[] ? Key : never;
}[keyof Result];

/** A result whose list under `key` is paged. */
export function listing<Result extends object>(result: Result, key: ListKey<Result>): Answer {
  const { [key]: items, ...context } = result;
  return { items: Array.isArray(items) ? items : [], context };
}

const single = (result: object): Answer => ({ items: [result], context: {} });

interface View {
  shows: string;
  read(selector: string, env: Environment): Promise<Answer>;
}

/** The questions that can be asked of one session with no other option. */
export const VIEWS = {
  claims: {
    shows: "what the assistant said it did, against the record",
    read: async (selector, env) => listing(await claims(env, { selector }), "claims"),
  },
  trace: {
    shows: "each run's requests, tools, approvals, errors and time",
    read: async (selector, env) => listing(await trace(env, { selector, allRuns: true }), "runs"),
  },
  health: {
    shows: "counts of calls, errors and repeats",
    read: async (selector, env) => single(await transcriptHealth(env, { selector })),
  },
  apilog: {
    shows: "token totals, and the last 100 model calls",
    read: async (selector, env) => listing(await apilog(env, { selector }), "calls"),
  },
  api_errors: {
    shows: "the last 100 failed model calls",
    read: async (selector, env) => listing(await apilog(env, { selector, errors: true }), "calls"),
  },
  tree: { shows: "subagents", read: async (selector, env) => listing(await tree(env, { selector }), "children") },
  jobs: { shows: "background commands", read: async (selector, env) => listing(await jobs(env, { selector }), "jobs") },
  watches: {
    shows: "what watches delivered and dropped",
    read: async (selector, env) => listing(await watches(env, { selector }), "watches"),
  },
  mutations: {
    shows: "whether a client's message arrived",
    read: async (selector, env) => single(await mutations(env, { selector })),
  },
  locate: { shows: "its files", read: async (selector, env) => single(await locate(env, { selector })) },
  lock: {
    shows: "whether a process has it open",
    read: async (selector, env) => single(await lock(env, { selector })),
  },
  resumable: {
    shows: "what would stop a resume",
    read: async (selector, env) => listing(await resumable(env, { selector }), "problems"),
  },
} satisfies Record<string, View>;
