import { isAbsolute } from "node:path";
import { agentsIn } from "../agents/registry.js";
import type { Agent } from "../core/agent.js";
import type { Surroundings } from "../core/detector.js";
import type { Environment } from "../core/environment.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Finding } from "../core/finding.js";
import type { Runbook } from "../core/runbook.js";
import type { Unreadable } from "../core/session.js";
import { keptVerdicts } from "../opinions/kept.js";
import { evaluate } from "../runbooks/evaluate.js";
import { keyOfSession, listSessions } from "../sessions/select.js";
import { workspaceOf } from "../sessions/workspace.js";
import { groupBy } from "../util/collections.js";
import { rankFindings, toFindings, withoutSymptoms } from "./findings.js";
import { incidentsOf, installationOf, installFaultsOf, surroundingsOf, withRoutes } from "./incidents.js";
import type { Occurrence } from "./occurrence.js";
import { type Opinions, opinionsIn, outdatedWarnings, withOpinions } from "./opinions.js";
import { candidatesSince, type ScopeOptions } from "./reading/scope.js";
import { type Judging, type ReadingOptions, readScope, readSessions, type ScopeReading } from "./reading/sessions.js";
import { type FollowUp, followUp } from "./remedies/follow-up.js";
import type { Troubles } from "./remedies/in-projects.js";
import { updateRemedies } from "./remedies/of-findings.js";

/** Agents, and the sessions that bear on their settings. */
interface Installs {
  agents: readonly Agent[];
  members: readonly DiagnosedSession[];
}

export interface JudgingOptions {
  /** The agents whose settings are judged too. */
  installs?: Installs;
  /** Which occurrences become findings. By default all do. */
  keep?(occurrence: Occurrence): boolean;
  surroundings?: Surroundings;
  /** Leaves the cost of each finding unmeasured, which saves loading the price list. */
  withoutCosts?: boolean;
  /** What a model made of the sessions. */
  opinions?: Opinions;
}

export interface Judged {
  members: DiagnosedSession[];
  findings: Finding[];
  occurrences: Occurrence[];
  /** The occurrences that `keep` left out. */
  leftOut: Occurrence[];
  /** The occurrence that each finding is worded after. */
  leads: Map<Finding, Occurrence>;
}

/** Derives the sessions' incidents, and tries every check that `runner` runs. */
export async function occurrencesIn(
  members: readonly DiagnosedSession[],
  runbooks: readonly Runbook[],
  env: Environment,
  { installs, surroundings = surroundingsOf(env), runner = "diagnose" }: JudgingOptions & { runner?: string } = {},
): Promise<Occurrence[]> {
  // The next step after a provider's error follows the settings, also where those are not judged themselves.
  const failed = members.filter(({ facts }) => facts.api.errors > 0);
  const { agents, members: own } = installs ?? installsIn(failed, env);
  const examined = await Promise.all(agents.map((agent) => installFaultsOf(agent, own, env)));
  const machine = withRoutes(surroundings, examined);
  for (const member of members) member.incidents = incidentsOf(member, machine, members);
  const installations = installs ? examined.map((one) => installationOf(one, machine)) : [];
  return evaluate(runbooks, [...members, ...installations], runner);
}

/** From sessions that have been read to ranked, priced findings. */
export async function judge(
  members: DiagnosedSession[],
  { runbooks, cache }: Judging,
  env: Environment,
  options: JudgingOptions = {},
): Promise<Judged> {
  const ofRules = withoutSymptoms(await occurrencesIn(members, runbooks, env, options));
  const found = options.opinions ? withOpinions(ofRules, options.opinions) : ofRules;
  const parted = groupBy(found, (one) => options.keep?.(one) ?? true);
  const [occurrences, leftOut] = [parted.get(true) ?? [], parted.get(false) ?? []];
  const leads = await toFindings(occurrences, { env, members }, { cache, withoutCosts: options.withoutCosts });
  return { members, occurrences, leftOut, leads, findings: rankFindings([...leads.keys()]) };
}

/**
 * Holds the findings' remedies against their projects. To measure those that are in place, it reads more of their
 * workspaces' sessions, unless the scope `isWhole`.
 */
export async function followUpRemedies(
  periods: readonly Judged[],
  { runbooks }: Judging,
  { cache, isWhole, unreadable = [] }: ReadingOptions & { isWhole?: boolean; unreadable?: Unreadable[] },
  env: Environment,
): Promise<FollowUp> {
  const members = periods.flatMap((period) => period.members);
  const occurrences = periods.flatMap((period) => period.occurrences);
  async function history(workspaces: ReadonlySet<string>, from: number): Promise<Troubles> {
    const inScope = new Set(members.map(({ session }) => keyOfSession(session)));
    const recent = candidatesSince(listSessions(env).sessions, from).filter(
      (session) => !inScope.has(keyOfSession(session)),
    );
    const isFollowed = (member: DiagnosedSession): boolean => workspaces.has(workspaceOf(member) ?? "");
    const more = (await readSessions(recent, { cache, runbooks }, env)).members.filter(isFollowed);
    return { members: [...members, ...more], occurrences: withoutSymptoms(await occurrencesIn(more, runbooks, env)) };
  }
  const options = { history: isWhole ? undefined : history, notes: cache !== false, unreadable };
  const followed = await followUp({ members, occurrences }, options, env);
  for (const { leads } of periods) updateRemedies(leads, followed);
  return followed;
}

export interface ScopeDiagnosis extends Judged, Omit<ScopeReading, "earlier"> {
  /** The period before, which is empty unless it was asked for. */
  earlier: Judged;
  remedies: FollowUp;
  warnings: string[];
}

/** The agents whose settings bear on these sessions, and unless `onlyTheirs` the other agents too. */
function installsIn(all: readonly DiagnosedSession[], env: Environment, { onlyTheirs = true } = {}): Installs {
  // Logs from elsewhere say nothing of the agents that are installed here.
  const members = all.filter(({ session }) => !isAbsolute(session.ref));
  const isUsed = ({ name }: Agent): boolean => !onlyTheirs || members.some(({ session }) => session.runtime === name);
  return { members, agents: env.stateDir ? [] : agentsIn(env).filter(isUsed) };
}

/** Reads and judges a scope, with every runbook. */
export async function diagnoseScope(
  { keep, ...options }: ScopeOptions & ReadingOptions & Pick<JudgingOptions, "keep">,
  env: Environment,
): Promise<ScopeDiagnosis> {
  const read = await readScope(options, env);
  const { reading } = read;
  const unreadable = [...reading.unreadableRunbooks, ...read.unreadable];
  const kept = await keptVerdicts(read.members, env, unreadable);
  const keptEarlier = await keptVerdicts(read.earlier, env, []);
  const installs = installsIn(read.members, env, { onlyTheirs: read.scope.kind === "selected" });
  const judged = await judge(read.members, reading, env, { keep, installs, opinions: opinionsIn(kept) });
  const earlier = await judge(read.earlier, reading, env, { keep, opinions: opinionsIn(keptEarlier) });
  const isWhole = read.scope.kind !== "selected" && read.scope.kind !== "latest" && read.from === -Infinity;
  return {
    ...read,
    ...judged,
    remedies: await followUpRemedies([judged, earlier], reading, { cache: options.cache, isWhole, unreadable }, env),
    earlier,
    unreadable,
    warnings: outdatedWarnings(kept),
  };
}
