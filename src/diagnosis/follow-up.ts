import { agentNamed } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import type { DiagnosedSession } from "../core/facts.js";
import { type AppliedRemedy, type Effect, FORCES, type Offer } from "../core/remedy.js";
import type { Unreadable } from "../core/session.js";
import { measureFiles } from "../io/files.js";
import { madeHere } from "../privacy/gate.js";
import { aimedAt, fileHolding, openProject, type Project } from "../remedies/project.js";
import { firstLoaded, knownTimes, noteTimes, type Times } from "../remedies/since.js";
import { workspaceOf } from "../sessions/workspace.js";
import { byText, getOrAdd, groupBy } from "../util/collections.js";
import { type Occurrence, runtimeOf, sessionOf } from "./occurrence.js";
import { offersOf } from "./offers.js";
import { effectOf, FOLLOWED_MS } from "./remedy-rates.js";

/** Holds the remedies of the runbooks against what each project has already, and measures what came of those. */

/** One remedy in one project. */
export interface Step {
  offer: Offer;
  workspace: string;
  /** Undefined if the workspace is not on this machine. */
  project: Project | undefined;
  /** An occurrence that it is meant for. */
  trouble: Occurrence;
  /** The file that holds it, if it is in place. It then has an effect too. */
  path?: string;
  effect?: Effect;
}

export interface Troubles {
  members: readonly DiagnosedSession[];
  occurrences: readonly Occurrence[];
}

export interface FollowUp {
  /** Each occurrence's remedies, in the runbook's order. */
  steps: ReadonlyMap<Occurrence, Step[]>;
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

/** Gives the steps of occurrences. The same remedy in the same project is always the same object. */
function stepFinder(env: Environment): (troubles: Troubles) => Promise<Map<Occurrence, Step[]>> {
  const projects = new Map<string, Promise<Project | undefined>>();
  const known = new Map<string, Step>();
  return async ({ members, occurrences }) => {
    const steps = new Map<Occurrence, Step[]>();
    for (const trouble of occurrences) {
      const [member, agent] = [sessionOf(trouble), agentNamed(runtimeOf(trouble))];
      const workspace = member && workspaceOf(member);
      const offers = workspace ? offersOf(trouble, members) : [];
      if (!workspace || offers.length === 0) continue;
      const project = await getOrAdd(projects, `${agent.name} ${workspace}`, () => openProject(agent, workspace, env));
      const stepOf = (offer: Offer): Step =>
        getOrAdd(known, `${offer.id} ${workspace}`, () => {
          const path = project && fileHolding(project, offer);
          return { offer: project ? aimedAt(offer, project, path) : offer, workspace, project, trouble, path };
        });
      steps.set(trouble, offers.map(stepOf));
    }
    return steps;
  };
}

const changedAt = ({ path = "" }: Step): number => Math.floor(measureFiles([path]).modifiedAt);

/** Gives each remedy that is in place its effect, and brings `times` up to date. */
function measure(steps: ReadonlyMap<Occurrence, Step[]>, { members }: Troubles, times: Map<string, Times>): Step[] {
  const roots = members.filter(({ parent, helper }) => !parent && !helper);
  const pairs = [...steps].flatMap(([trouble, own]) => own.map((step) => ({ step, trouble })));
  return [...groupBy(pairs, ({ step }) => step)].flatMap(([step, troubles]) => {
    const { offer, workspace, trouble, path } = step;
    const known = getOrAdd(times, workspace, (): Times => new Map());
    if (path === undefined) {
      known.delete(offer.id);
      return [];
    }
    const sessions = roots.filter(
      (root) => workspaceOf(root) === workspace && root.session.runtime === runtimeOf(trouble),
    );
    const seen =
      known.get(offer.id) ?? (offer.force === "prose" ? firstLoaded(offer, sessions, changedAt(step)) : Infinity);
    const since = Math.min(seen, changedAt(step));
    known.set(offer.id, since);
    step.effect = effectOf(
      since,
      troubles.map((pair) => pair.trouble),
      sessions,
    );
    return step;
  });
}

function appliedRemedyOf({ offer: { id, target, text }, workspace, trouble, effect }: Step): AppliedRemedy[] {
  const { category, title } = trouble.check;
  return effect ? [madeHere({ id, category, title, workspace, target, text, effect })] : [];
}

export async function followUp(scope: Troubles, options: FollowUpOptions, env: Environment): Promise<FollowUp> {
  const findSteps = stepFinder(env);
  const steps = await findSteps(scope);
  const times = new Map<string, Times>();
  for (const workspace of new Set(scope.members.flatMap((member) => workspaceOf(member) ?? [])))
    times.set(workspace, await knownTimes(workspace, env, options.unreadable));
  const noted = new Map([...times].map(([workspace, known]) => [workspace, JSON.stringify([...known])]));

  const isRecent = (since: number): boolean => since >= env.now - FOLLOWED_MS;
  const recent = [...times].filter(([, known]) => [...known.values()].some(isRecent));
  const held = [...steps.values()].flat().filter(({ path }) => path !== undefined);
  const followed = new Set([...recent.map(([workspace]) => workspace), ...held.map(({ workspace }) => workspace)]);
  const wider = followed.size > 0 && (await options.history?.(followed, env.now - 2 * FOLLOWED_MS));
  const all = wider ? new Map([...steps, ...(await findSteps(wider))]) : steps;
  const inPlace = measure(all, wider || scope, times);

  for (const [workspace, known] of options.notes ? times : [])
    if (JSON.stringify([...known]) !== noted.get(workspace)) noteTimes(workspace, known, env);
  const isTold = (step: Step): boolean => held.includes(step) || isRecent(Date.parse(step.effect?.since ?? ""));
  const applied = inPlace.filter(isTold).flatMap(appliedRemedyOf);
  return { steps, applied: applied.sort(byText(({ effect }) => effect.since)).reverse() };
}

const forceOf = ({ offer }: Step): number => FORCES.indexOf(offer.force);

/** The strongest step that is in place, or else the first. `next` is the step up, if that one did not work. */
export function chosenAmong(steps: readonly Step[]): { step?: Step; next?: Step } {
  const held = steps
    .filter(({ effect }) => effect)
    .sort((a, b) => forceOf(a) - forceOf(b))
    .at(-1);
  if (held?.effect?.verdict !== "ineffective") return { step: held ?? steps[0] };
  // Another setting may do what one did not. Another line would only ask again.
  const least = Math.max(forceOf(held), FORCES.indexOf("setting"));
  return { step: held, next: steps.find((step) => !step.effect && forceOf(step) >= least) };
}
