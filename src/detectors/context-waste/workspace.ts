import type { DiagnosedSession } from "../../core/facts.js";
import type { Incident } from "../../core/incident.js";
import { priceOf, RELATIVE_PRICE } from "../../core/tokens.js";
import { rootOf } from "../../sessions/relatives.js";
import { workspaceOf } from "../../sessions/workspace.js";
import { getOrAdd, groupBy } from "../../util/collections.js";
import { LONG_WRITE_SURCHARGE } from "./habit.js";
import { LONG_CONTEXT } from "./long-context.js";
import { POLLING, weighPolls } from "./polling.js";
import { UNCACHED } from "./uncached.js";
import { keepUnused, UNUSED } from "./unused.js";

/** Weighs each habit against the spend of one agent in one workspace, since that is where a setting would end it. */

export const KINDS = [UNUSED, UNCACHED, LONG_CONTEXT, POLLING];

const spendOf = ({ facts: { profile } }: DiagnosedSession): number =>
  priceOf(profile.tokens, RELATIVE_PRICE) + profile.longCacheWrite * LONG_WRITE_SURCHARGE;
const costOf = ({ fields }: Incident): number => Number(fields.cost);
const ofKind = ({ facts }: DiagnosedSession, { name }: { name: string }): Incident[] =>
  facts.incidents.filter(({ kind }) => kind === name);
const sum = (amounts: readonly number[]): number => amounts.reduce((all, amount) => all + amount, 0);

function wasteIn(member: DiagnosedSession, used: ReadonlySet<string>): Incident[] {
  const polls = ofKind(member, POLLING).map((incident) => weighPolls(incident, member.facts.profile));
  const unused = ofKind(member, UNUSED).flatMap((incident) => keepUnused(incident, used));
  // A poll is charged whole, so what it carried is no other waste.
  const notPolled = 1 - sum(polls.map(costOf)) / Math.max(1, spendOf(member));
  const others = [...unused, ...ofKind(member, UNCACHED), ...ofKind(member, LONG_CONTEXT)];
  return [...polls, ...others.map((one) => ({ ...one, fields: { ...one.fields, cost: costOf(one) * notPolled } }))];
}

function judgeWorkspace(members: readonly DiagnosedSession[], judged: Map<DiagnosedSession, Incident[]>): void {
  const used = new Set(members.flatMap((member) => ofKind(member, UNUSED).flatMap(({ cases }) => cases ?? [])));
  const spend = Math.max(1, sum(members.map(spendOf)));
  const found = members
    .filter(({ helper }) => !helper)
    .flatMap((member) => wasteIn(member, used).map((incident) => ({ member, incident })));
  const habits = groupBy(found, ({ incident: { kind, fields } }) => `${kind} ${fields.what ?? fields.state}`);
  for (const [identity, habit] of habits) {
    const cost = Math.round(sum(habit.map(({ incident }) => costOf(incident))));
    const sessions = new Set(habit.map(({ member }) => rootOf(member))).size;
    const figures = { cost, percent: Math.floor((100 * cost) / spend), sessions };
    for (const { member, incident } of habit)
      getOrAdd(judged, member, () => []).push({ ...incident, identity, fields: { ...incident.fields, ...figures } });
  }
}

const judgedTogether = new WeakMap<readonly DiagnosedSession[], Map<DiagnosedSession, Incident[]>>();

export function wasteOf(member: DiagnosedSession, all: readonly DiagnosedSession[]): Incident[] {
  let judged = judgedTogether.get(all);
  if (!judged) {
    judged = new Map();
    const workspaces = groupBy(all, (one) => `${one.session.runtime} ${workspaceOf(one) ?? rootOf(one).session.id}`);
    for (const members of workspaces.values()) judgeWorkspace(members, judged);
    judgedTogether.set(all, judged);
  }
  return judged.get(member) ?? [];
}
