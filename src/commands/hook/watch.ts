import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "../../core/agent.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import { type Finding, severityRank } from "../../core/finding.js";
import { own } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { diagnoseSessions, type Judged } from "../../diagnosis/diagnose.js";
import { type Occurrence, sessionOf, spanOfOccurrence } from "../../diagnosis/wording.js";
import { readHead } from "../../io/records.js";
import { loadRunbooks } from "../../runbooks/library.js";
import { familyOf, RECORDS_TO_RECOGNIZE } from "../../sessions/select.js";
import type { HookInput } from "./input.js";
import { claimToSay, wasSaid } from "./said.js";
import { TOPICS } from "./topics.js";

/** How many entries back a trouble may have last shown. After a call, the log may have been a call or two behind. */
const ENTRIES_BACK = { result: 4, stop: 0 };

export interface Timing {
  /** Milliseconds since the epoch. */
  deadline: number;
  /** How long the agent may take to log what it has done. */
  lagMs: number;
}

/** The session that the news is of comes first. A claim is judged with the work of the whole family. */
function sessionsOf(agent: Agent, { log, childId, news }: HookInput, env: Environment): Session[] {
  const path = resolve(env.cwd, log);
  const records = existsSync(path) ? readHead(path, RECORDS_TO_RECOGNIZE) : [];
  if (records.length === 0) return [];
  const logged = agent.store.recognize(path, records);
  if (!logged) throw new DoctorError(`${path} is not a log of ${agent.title}`);
  if (childId) return familyOf(logged, env).filter(({ id }) => id === childId);
  if (news.kind === "result") return [logged];
  const stored = agent.store.list(env, logged.id).sessions.find(({ files }) => files.includes(path));
  return familyOf(stored ?? logged, env);
}

function isTimely(occurrence: Occurrence, { news }: HookInput): boolean {
  const topic = own(TOPICS, occurrence.check.category);
  const run = sessionOf(occurrence)?.facts.lastRun;
  if (!run || topic?.when !== news.kind || severityRank(occurrence.severity) < severityRank(topic.from)) return false;
  const { lastEntry } = spanOfOccurrence(occurrence);
  return lastEntry > run.start.lastEntry && lastEntry >= run.span.lastEntry - ENTRIES_BACK[news.kind];
}

async function look(agent: Agent, input: HookInput, env: Environment, deadline: number): Promise<Judged | undefined> {
  const sessions = sessionsOf(agent, input, env);
  const [session] = sessions;
  if (!session) return undefined;
  const { runbooks } = await loadRunbooks(env);
  const { results, unreadable } = await diagnoseSessions(
    sessions,
    {
      runbooks,
      hook: { session, news: input.news, deadline },
      narrow: (read) => [read.filter((member) => member.session === session)],
      keep: (occurrence) => isTimely(occurrence, input) && !wasSaid(occurrence, env),
    },
    env,
  );
  const [failure] = unreadable;
  if (failure) throw new DoctorError(`cannot read ${failure.path}: ${failure.error}`);
  return results[0];
}

/** The findings that this moment has brought, and that have not been said. They count as said from here on. */
export async function newFindings(
  agent: Agent,
  input: HookInput,
  env: Environment,
  { deadline, lagMs }: Timing,
): Promise<Finding[]> {
  if (!(await look(agent, input, env, deadline))?.findings.length) return [];
  // What clears the agent, such as an edit just before this call, may be on its way to the log.
  await sleep(lagMs);
  const judged = await look(agent, input, env, deadline);
  return (judged?.findings ?? []).filter((finding) => {
    const lead = judged?.leads.get(finding);
    return lead && claimToSay(lead, env);
  });
}
