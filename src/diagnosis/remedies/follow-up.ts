import { agentsIn } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { asString } from "../../core/json.js";
import type { AppliedRemedy } from "../../core/remedy.js";
import type { Unreadable } from "../../core/session.js";
import { measureFiles } from "../../io/files.js";
import { madeHere } from "../../privacy/gate.js";
import { stampOf } from "../../remedies/project.js";
import { firstLoaded, noteRemedyDates, type RemedyDates, readRemedyDates } from "../../remedies/since.js";
import { workspaceOf } from "../../sessions/workspace.js";
import { byText, groupBy } from "../../util/collections.js";
import { type Occurrence, runtimeOf } from "../occurrence.js";
import { type ProjectRemedy, RemedyFinder, type Troubles } from "./in-projects.js";
import { effectOf, FOLLOWED_MS } from "./rates.js";

/** Finds the remedies that are in place, and measures what came of them. */

export interface FollowUp {
  /** Each occurrence's remedies, in the runbook's order. */
  steps: ReadonlyMap<Occurrence, ProjectRemedy[]>;
  /** The remedies in place whose trouble is in scope, and the recent ones whose trouble is not. The latest is first. */
  applied: AppliedRemedy[];
}

export interface FollowUpOptions {
  /** The troubles of these workspaces since a time that are out of scope, with the sessions of both. */
  history?(workspaces: ReadonlySet<string>, from: number): Promise<Troubles>;
  /** Whether the cache may be written. */
  notes: boolean;
  unreadable: Unreadable[];
}

const sessionsFor = ({ workspace, trouble }: ProjectRemedy, { members }: Troubles): DiagnosedSession[] =>
  members.filter((one) => workspaceOf(one) === workspace && one.session.runtime === runtimeOf(trouble));

/** Logs from another machine come without their project. A line is in place if the latest sessions loaded it. */
function measureByLogs(step: ProjectRemedy, troubles: Occurrence[], scope: Troubles): void {
  if (step.offer.force !== "prose") return;
  const sessions = sessionsFor(step, scope);
  const start = firstLoaded(step.offer, sessions, Infinity);
  if (start < Infinity) step.effect = effectOf(start, troubles, sessions);
}

/** Gives a remedy that is in place its effect. `since` is brought up to date. */
function measure(step: ProjectRemedy, troubles: Occurrence[], scope: Troubles, { since }: RemedyDates): void {
  const { offer, path } = step;
  if (path === undefined) return void delete since[offer.id];
  const sessions = sessionsFor(step, scope);
  const changedAt = Math.floor(measureFiles([path]).modifiedAt);
  const seen = since[offer.id] ?? (offer.force === "prose" ? firstLoaded(offer, sessions, changedAt) : changedAt);
  const start = Math.min(seen, changedAt);
  since[offer.id] = start;
  step.effect = effectOf(start, troubles, sessions);
}

/** Whether a remedy may have been pasted since the last look. The stamps are brought up to date. */
async function hasChanged(
  workspace: string,
  { stamps }: RemedyDates,
  finder: RemedyFinder,
  env: Environment,
): Promise<boolean> {
  const before = JSON.stringify(stamps);
  for (const { name } of agentsIn(env).filter((agent) => stamps[agent.name])) {
    const project = await finder.projectOf(name, workspace);
    if (project) stamps[name] = stampOf(project);
  }
  return JSON.stringify(stamps) !== before;
}

function appliedRemedyOf({ offer: { id, target, text }, workspace, trouble, effect }: ProjectRemedy): AppliedRemedy[] {
  const { category, title } = trouble.check;
  const named = asString(trouble.incident?.fields.subject);
  const subject = named && text.includes(named) ? named : null;
  return effect ? [madeHere({ id, category, title, subject, workspace, target, text, effect })] : [];
}

export async function followUp(scope: Troubles, options: FollowUpOptions, env: Environment): Promise<FollowUp> {
  const finder = new RemedyFinder(env);
  const steps = await finder.stepsOf(scope);
  const inScope = new Set([...steps.values()].flat());
  const isRecent = (since: number): boolean => since >= env.now - FOLLOWED_MS;
  const followed = new Set([...inScope].flatMap(({ path, workspace }) => (path ? workspace : [])));
  const known = new Map<string, { dates: RemedyDates; asRead: string }>();
  for (const workspace of new Set(scope.members.flatMap((member) => workspaceOf(member) ?? []))) {
    const dates = await readRemedyDates(workspace, env, options.unreadable);
    known.set(workspace, { dates, asRead: JSON.stringify(dates) });
    const isChanged = await hasChanged(workspace, dates, finder, env);
    if (isChanged || Object.values(dates.since).some(isRecent)) followed.add(workspace);
  }

  const wider = followed.size > 0 && (await options.history?.(followed, env.now - 2 * FOLLOWED_MS));
  const pairs = [...steps, ...(wider ? await finder.stepsOf(wider) : [])].flatMap(([trouble, own]) =>
    own.map((step) => ({ step, trouble })),
  );
  const all = groupBy(pairs, ({ step }) => step);
  for (const [step, own] of all) {
    const dates = known.get(step.workspace)?.dates ?? { since: {}, stamps: {} };
    const troubles = own.map(({ trouble }) => trouble);
    if (env.stateDir && !step.project) measureByLogs(step, troubles, wider || scope);
    else measure(step, troubles, wider || scope, dates);
    if (step.project) dates.stamps[step.project.agent.name] ??= stampOf(step.project);
  }

  for (const [workspace, { dates, asRead }] of options.notes ? known : [])
    if (JSON.stringify(dates) !== asRead) noteRemedyDates(workspace, dates, env);
  const isTold = (step: ProjectRemedy): boolean => inScope.has(step) || isRecent(Date.parse(step.effect?.since ?? ""));
  const applied = [...all.keys()].filter(isTold).flatMap(appliedRemedyOf);
  return { steps, applied: applied.sort(byText(({ effect }) => effect.since)).reverse() };
}
