import { z } from "zod";
import { audit } from "../commands/audit/run.js";
import { check } from "../commands/check/run.js";
import { diagnose } from "../commands/diagnose/run.js";
import { evidence } from "../commands/evidence/run.js";
import { listMetrics, listRunbooks, showRunbook } from "../commands/runbook/run.js";
import { sessions } from "../commands/sessions/run.js";
import { transcript } from "../commands/transcript/run.js";
import type { Environment } from "../core/environment.js";
import { type Answer, PAGING, type Page, type Paging, toPage } from "./page.js";
import { listing, VIEWS } from "./views.js";

const MAX_EVENTS = 1000;

export interface Tool {
  description: string;
  input: z.ZodObject;
  call(input: unknown, env: Environment): Promise<Page>;
}

const COMMON = { runtime: z.string().optional().describe("Look at this agent only, as results name it."), ...PAGING };
const common = z.object(COMMON);
const session = z.string().min(1).describe("A session's ref, id, unique id prefix or log path.");
const since = z.string().optional().describe("Only sessions active since then: 90m, 7d, 2026-03-31.");

/** An input that is not named here is refused, so no option that writes can be reached. */
function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  answer: (input: z.infer<z.ZodObject<Shape>>, env: Environment, paging: Paging) => Promise<Answer>,
): Tool {
  return {
    description,
    input: z.strictObject({ ...shape, ...COMMON }),
    async call(input, env) {
      const { runtime = env.runtime, ...paging } = common.parse(input);
      return toPage(await answer(z.object(shape).parse(input), { ...env, runtime, now: Date.now() }, paging), paging);
    },
  };
}

const viewList = Object.entries(VIEWS).map(([name, { shows }]) => `${name}: ${shows}`);

export const TOOLS: Record<string, Tool> = {
  diagnose: tool(
    "Start here when a coding agent looped, stalled, wasted tokens or misreported its work. Items are findings, worst first, each with its evidence and next action. With no session, covers this workspace's last 7 days. A healthy session has none.",
    {
      sessions: z.array(session).optional().describe("These sessions, with their subagents."),
      all: z.boolean().optional().describe("Every workspace. Give `since` too on a large store."),
      since,
    },
    async ({ sessions: selectors, ...scope }, env) =>
      listing(await diagnose(env, { selectors, ...scope, cache: false }), "findings"),
  ),
  sessions: tool(
    "Find a session. Items are the sessions of every agent, newest first; pass one's transcript_ref to the other tools. The newest is not always the current one: compare its workspace and time.",
    { since },
    async (input, env, { offset, limit }) => {
      const { sessions: items, elided, ...context } = await sessions(env, { ...input, limit: offset + limit });
      return { items, context, total: items.length + elided };
    },
  ),
  evidence: tool(
    `What a session and its subagents did, without anything that was said. Items are the last ${MAX_EVENTS} matching events, newest first: tool calls, outcomes, hooks, approvals. Prefer this to the transcript.`,
    {
      session,
      kinds: z.array(z.string()).optional().describe("Only these kinds, such as tool_result, hook or approval."),
      tool: z.string().optional().describe("Only this tool."),
      path: z.string().optional().describe("Only calls that name this path."),
    },
    async ({ session: selector, ...filter }, env) => {
      const { events, ...context } = await evidence(env, { selector, ...filter, limit: MAX_EVENTS });
      return { items: events.toReversed(), context };
    },
  ),
  transcript: tool(
    "Read a short stretch of a session's conversation, such as the entries that a finding points to. Items are entries, with previews of text, arguments and results.",
    {
      session,
      range: z.string().default("last:20").describe("last:N, start:N or A-B, counting from 1."),
      text_max: z.int().min(1).max(4000).default(200).describe("Cut each text at this many bytes."),
    },
    async ({ session: selector, range, text_max }, env) =>
      listing(await transcript(env, { selector, range, textMax: text_max }), "turns"),
  ),
  inspect: tool(
    `Ask one question of one session. Views: ${viewList.join("; ")}.`,
    { session, view: z.enum(Object.keys(VIEWS) as (keyof typeof VIEWS)[]) },
    ({ session: selector, view }, env) => VIEWS[view].read(selector, env),
  ),
  check: tool(
    "Check each agent's install: binary, settings, credentials (presence only), trust, skills, hooks and MCP servers. Items are the layers; context has each agent's first failure. Runs nothing but the agent's --version.",
    { workspace: z.string().optional().describe("The project whose settings count.") },
    async (input, env) => {
      const { workspace, runtimes } = await check(env, input);
      const items = runtimes.flatMap(({ runtime, checks }) => checks.map((layer) => ({ runtime, ...layer })));
      return { items, context: { workspace, runtimes: runtimes.map(({ checks: _, ...report }) => report) } };
    },
  ),
  audit: tool(
    "See whether one pattern recurs: run one runbook over `sessions`, or over all those active `since`. Items are findings. Context has the manual steps, and the checks that could not be evaluated, which did not pass.",
    {
      runbook: z.string().describe("A runbook's name, or a draft's path."),
      sessions: z.array(session).optional(),
      since,
    },
    async (input, env) => listing(await audit(env, { ...input, cache: false }), "findings"),
  ),
  runbooks: tool(
    "List the runbooks, read one (items are its sections), or list the metrics that a runbook's checks can test.",
    {
      name: z
        .string()
        .regex(/^[^/\\.]+$/)
        .optional()
        .describe("Read this runbook."),
      metrics: z.boolean().optional().describe("List the metrics instead."),
    },
    async ({ name, metrics }, env) => {
      if (metrics) return listing(listMetrics(), "metrics");
      if (name === undefined) return listing(await listRunbooks(env), "runbooks");
      const { text, ...context } = showRunbook(env, name);
      return { items: text.split(/^(?=## )/m), context };
    },
  ),
};
