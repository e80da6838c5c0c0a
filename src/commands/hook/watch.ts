import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Agent } from "../../core/agent.js";
import type { Surroundings } from "../../core/detector.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError, FileError } from "../../core/errors.js";
import type { LastRun } from "../../core/facts.js";
import { type Finding, severityRank } from "../../core/finding.js";
import type { HookNews } from "../../core/hook.js";
import { harmFieldsOf } from "../../core/incident.js";
import type { Check, Runbook } from "../../core/runbook.js";
import type { Session } from "../../core/session.js";
import { categoryNamed } from "../../diagnosis/categories.js";
import type { Occurrence } from "../../diagnosis/occurrence.js";
import { quickCheck } from "../../diagnosis/quick-check.js";
import { readHead } from "../../io/records.js";
import type { Hit } from "../../runbooks/evaluate.js";
import { loadRunbooks } from "../../runbooks/library.js";
import { familyOf, RECORDS_TO_RECOGNIZE } from "../../sessions/select.js";
import type { HookInput } from "./input.js";
import { LAG_ENTRIES, noteAsSaid, wasSaid } from "./said.js";

/** A finding is still current if it last showed at most this many entries ago. */
const ENTRIES_BACK = { result: LAG_ENTRIES, stop: 0 };

export interface Timing {
  /** Milliseconds since the epoch. */
  deadline: number;
  /** How long the agent may take to log what it has done. */
  lagMs: number;
}

/** The session that the news is of, once it has a log. */
function sessionOf(agent: Agent, { log, childId }: HookInput, env: Environment): Session | undefined {
  const path = resolve(env.cwd, log);
  const records = existsSync(path) ? readHead(path, RECORDS_TO_RECOGNIZE) : [];
  if (records.length === 0) return undefined;
  const logged = agent.store.recognize(path, records);
  if (!logged) throw new DoctorError(`${path} is not a log of ${agent.title}`);
  return childId ? familyOf(logged, env).find(({ id }) => id === childId) : logged;
}

/** The session comes first. A claim is judged with the session's earlier files, and the work of its children. */
function toRead(agent: Agent, session: Session, { kind }: HookNews, env: Environment): [Session, ...Session[]] {
  if (kind === "result") return [session];
  const whole = agent.store.list(env, session.id).sessions.find(({ files }) => files.includes(session.path)) ?? session;
  return [whole, ...familyOf(whole, env).slice(1)];
}

/** A harm is told as it happens. A hook that steers comes back to it at the stop, if the answer leaves it out. */
export function isToOwnUp(category: string, { kind }: HookNews): boolean {
  return kind === "stop" && categoryNamed(category).hook?.toOwnUp !== undefined;
}

/** The checks that the hook speaks of at this kind of event. */
async function runbooksToSpeakOf(news: HookNews, steer: boolean, env: Environment): Promise<Runbook[]> {
  const isSpokenOf = ({ each, category }: Check): boolean =>
    each !== undefined && (categoryNamed(category).hook?.when === news.kind || (steer && isToOwnUp(category, news)));
  const { runbooks } = await loadRunbooks(env, isSpokenOf);
  return runbooks.map((runbook) => ({ ...runbook, checks: runbook.checks.filter(isSpokenOf) }));
}

function isTimely(
  { check, severity, incident }: Hit,
  run: LastRun | null | undefined,
  news: HookNews,
  steer: boolean,
): boolean {
  const { hook: topic, isHarm } = categoryNamed(check.category);
  if (!run || !incident || !topic || severityRank(severity) < severityRank(topic.from)) return false;
  const { lastEntry } = incident.span;
  if (lastEntry <= run.start.lastEntry) return false;
  if (isToOwnUp(check.category, news)) return steer && harmFieldsOf(incident).owned_up !== true;
  // A claim from earlier in the turn, or from a commit, is told at the stop if nothing has made it true.
  const stillStands = isHarm === true && harmFieldsOf(incident).ended_work === true;
  return topic.when === news.kind && (stillStands || lastEntry >= run.span.lastEntry - ENTRIES_BACK[news.kind]);
}

/** The findings that are new at this event, and that the hook has not told yet. It notes them as told. */
export async function newFindings(
  agent: Agent,
  input: HookInput,
  env: Environment,
  { deadline, lagMs }: Timing,
  steer = false,
): Promise<Finding[]> {
  const { news } = input;
  const session = sessionOf(agent, input, env);
  if (!session) return [];
  const isNew = (hit: Hit, run: LastRun | null | undefined): boolean =>
    isTimely(hit, run, news, steer) && !wasSaid(hit, session, news, env);
  const seen = quickCheck(session, await runbooksToSpeakOf(news, steer, env), env, { news, deadline });
  if (seen && !seen.hits.some((hit) => isNew(hit, seen.run))) return [];

  const { judge } = await import("../../diagnosis/diagnose.js");
  const { readSessions } = await import("../../diagnosis/reading/sessions.js");
  const { surroundingsOf } = await import("../../diagnosis/incidents.js");
  // A hook is run by the session's owner, so no lock need be probed.
  const surroundings: Surroundings = { ...surroundingsOf(env), ownerOf: () => "live" };
  const keep = (hit: Occurrence): boolean => isNew(hit, hit.subject.facts?.lastRun);
  const diagnose = async (): Promise<Map<Finding, Hit>> => {
    const sessions = toRead(agent, session, news, env);
    const reading = await readSessions(
      sessions,
      { growing: true, hook: { session: sessions[0], news, deadline } },
      env,
    );
    const [failure] = reading.unreadable;
    if (failure) throw new FileError("read", failure.path, failure.error);
    const own = reading.members.filter((member) => member.session === sessions[0]);
    return (await judge(own, reading, env, { keep, surroundings })).leads;
  };
  if ((await diagnose()).size === 0) return [];
  // A record that would undo the finding, such as an edit just before this call, may not be in the log yet.
  await new Promise((resolve) => setTimeout(resolve, lagMs));
  return [...(await diagnose())].flatMap(([finding, hit]) => (noteAsSaid(hit, session, news, env) ? finding : []));
}
