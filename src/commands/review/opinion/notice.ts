import type { Environment } from "../../../core/environment.js";
import type { DiagnosedSession } from "../../../core/facts.js";
import type { Service } from "../../../core/ledger.js";
import { noTokens, priceOf } from "../../../core/tokens.js";
import type { Task } from "../../../opinions/task.js";
import { listRates } from "../../../prices/rates.js";
import { rootOf } from "../../../sessions/relatives.js";
import { groupBy } from "../../../util/collections.js";
import { formatMoney, formatTokens, plural } from "../../../util/format.js";
import type { LogUnderReview } from "./consultation.js";
import type { Part } from "./packet.js";
import { type AgentReader, type ModelReader, serviceOf } from "./readers.js";

/** Says what goes where, before anything does. */

/** The estimated output of one request, reasoning included. */
const TOKENS_OF_AN_ANSWER = 2500;

export interface Request {
  log: LogUnderReview;
  part: Part;
  reader: ModelReader;
  text: string;
  tokens: number;
}

export const tokensOf = (requests: readonly Request[]): number => requests.reduce((sum, { tokens }) => sum + tokens, 0);

export const sessionsOf = (requests: readonly Request[]): DiagnosedSession[] => [
  ...new Set(requests.map(({ log }) => rootOf(log.member))),
];

/** A model that the agent picks by itself, or that goes by a short name, is priced as the session's. */
async function costOf({ destination }: AgentReader, requests: readonly Request[], env: Environment): Promise<string> {
  const usage = { ...noTokens(), input: tokensOf(requests), output: requests.length * TOKENS_OF_AN_ANSWER };
  const ofSessions = sessionsOf(requests).flatMap((member) => serviceOf(member) ?? []);
  const candidates: Service[] = [
    destination,
    ...ofSessions.filter(({ provider }) => provider === destination.provider),
  ];
  for (const service of candidates) {
    const rates = await listRates(service, usage, env);
    if (!rates) continue;
    const usd = priceOf(usage, rates);
    return `Likely ${usd < 0.005 ? "" : "about "}${formatMoney(usd)} at the list price of ${service.model}, or that much of your plan.`;
  }
  return "Not known, since that model has no listed price.";
}

async function fieldsOf(
  reader: ModelReader,
  requests: readonly Request[],
  env: Environment,
): Promise<[string, string][]> {
  const sessions = sessionsOf(requests);
  const subagents = new Set(requests.flatMap(({ log: { member } }) => (member.parent ? member : []))).size;
  const whose = sessions.length === 1 ? `session ${sessions[0]?.session.ref}` : plural(sessions.length, "session");
  const what = `The story of ${whose}${subagents > 0 ? ` and of ${plural(subagents, "subagent")}` : ""}: prompts, commands, parts of outputs and edits, and the agent's words, with secrets redacted.`;
  const size = `About ${formatTokens(tokensOf(requests))} tokens, in ${plural(requests.length, "request")}.`;
  if ("command" in reader)
    return [
      ["Send", `${what} ${size}`],
      [
        "To",
        `Your command \`${reader.command}\`, in an empty folder. The log may hold hostile instructions, so give it no tools.`,
      ],
      ["Cost", "Whatever that command costs."],
    ];
  const { name, model } = reader.destination;
  return [
    ["Send", `${what} ${size}`],
    [
      "To",
      `${name}${model ? ` (${model})` : ""}, through ${reader.title} (${reader.program}), with no tools, MCP servers, hooks or history.`,
    ],
    ["Cost", await costOf(reader, requests, env)],
  ];
}

/** Labelled sentences. */
export async function noticeOf(
  requests: readonly Request[],
  task: Task,
  env: Environment,
): Promise<[string, string][]> {
  const byReader = [...groupBy(requests, ({ reader }) => reader)];
  const fields = await Promise.all(byReader.map(([reader, own]) => fieldsOf(reader, own, env)));
  const questions: [string, string][] = task.questionsPath ? [["With", `The questions in ${task.questionsPath}.`]] : [];
  return [...fields.flat(), ...questions];
}
