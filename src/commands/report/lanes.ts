import type { DiagnosedSession } from "../../core/facts.js";
import type { Pointer, Span } from "../../core/place.js";
import { shortLine } from "../../privacy/gate.js";
import type { WorkRecord } from "../../review/record.js";
import { childFailed, unreadLinks } from "../../sessions/relatives.js";
import type { Lane, Mark } from "./data.js";
import { Deeds } from "./deeds.js";
import { type Context, isUntimed, lineOf } from "./line.js";
import { type Moment, roleOf } from "./moments.js";
import { entriesOf, momentAt } from "./spots.js";
import { Timeline } from "./timeline.js";

const LONGEST_TASK = 60;

/** A lane that has been read. Findings and claims may still add to its moments. */
export interface OpenLane {
  member: DiagnosedSession;
  index: number;
  name: string;
  depth: number;
  timeline: Timeline;
  deeds: Deeds;
}

/** Most logs record no approvals, but a silence shows one where a quick call took minutes. */
function approvalsOf({ incidents }: DiagnosedSession): Pointer[] {
  const evidence = incidents.flatMap(({ parts = [] }) => parts.flatMap((part) => part.evidence ?? []));
  return evidence.filter(({ kind }) => kind === "approval");
}

function read(
  member: DiagnosedSession,
  start: number,
  spans: readonly Span[],
  withText: boolean,
  deeds: Deeds,
): Timeline {
  const approvals = approvalsOf(member);
  const wanted = new Set([...spans.flatMap(entriesOf), ...approvals.map(({ entry }) => entry)]);
  const timeline = new Timeline(member.session, {
    start,
    timed: !isUntimed(member),
    withText,
    wanted,
    alsoTo: deeds.sink,
  });
  for (const moment of approvals.flatMap((pointer) => momentAt(timeline, pointer) ?? []))
    if (moment.kind === "call")
      Object.assign(moment, { kind: "ask", label: `${moment.label}: waited for an approval` });
  return timeline;
}

/** By the kind of agent that its parent asked for, and in a report with text by its task. */
function nameOf(member: DiagnosedSession, number: number, own: Timeline, parent: Timeline, withText: boolean): string {
  const call = parent.delegations.get(member.link?.id ?? member.session.id);
  const name = `${(call && roleOf(call)) ?? (member.helper ? "Helper" : "Subagent")} ${number}`;
  const task = (call?.action.type === "delegate" && call.action.task) || own.turns[0]?.first?.text;
  if (!withText || !task) return name;
  return `${name}: ${shortLine(task, LONGEST_TASK)}`;
}

/** A lane for the root and for each descendant. `spansIn` says what findings and claims point to. Their work is added to `record`. */
export function openLanes(
  root: DiagnosedSession,
  spansIn: (member: DiagnosedSession) => readonly Span[],
  record: WorkRecord,
  { withText }: Context,
): OpenLane[] {
  const lanes: OpenLane[] = [];
  const startOf = ({ facts }: DiagnosedSession): number => facts.profile.startedAt ?? root.facts.profile.startedAt ?? 0;
  const visit = (member: DiagnosedSession, parent?: OpenLane): void => {
    const deeds = new Deeds(member.session, record, withText);
    const timeline = read(member, startOf(member), spansIn(member), withText, deeds);
    const index = lanes.length;
    const name = parent ? nameOf(member, index, timeline, parent.timeline, withText) : "Main";
    const lane = { member, index, name, depth: parent ? parent.depth + 1 : 0, timeline, deeds };
    lanes.push(lane);
    for (const child of member.children.toSorted((a, b) => startOf(a) - startOf(b))) visit(child, lane);
  };
  visit(root);
  return lanes;
}

function markOf({ kind, start, end, at, label, text, call }: Moment): Mark {
  if (call) return [kind, start, end - start, at.entry, label, text ?? "", call];
  return text ? [kind, start, end - start, at.entry, label, text] : [kind, start, end - start, at.entry, label];
}

/** A parent knows that it stopped a child, which the child's own log may not show. */
const outcomeOf = (member: DiagnosedSession): string | null =>
  childFailed(member) ? "failed" : (member.link?.status ?? member.facts.lastRun?.outcome ?? null);

/** The lanes as the page takes them, and the index that each moment got in its lane. */
export function closeLanes(
  open: readonly OpenLane[],
  context: Context,
): { lanes: Lane[]; indexOf(moment: Moment): number } {
  const indexes = new Map<Moment, number>();
  const lanes = open.map(({ member, name, depth, timeline }): Lane => {
    const moments = [...timeline.moments].sort((a, b) => a.start - b.start);
    for (const [index, moment] of moments.entries()) indexes.set(moment, index);
    return {
      ...lineOf(member, [member], context),
      name,
      depth,
      outcome: outcomeOf(member),
      missing: unreadLinks(member).map(({ id, status }) => ({ id, outcome: status ?? null })),
      marks: moments.map(markOf),
      requests: timeline.requests.sort((a, b) => a[0] - b[0]),
    };
  });
  return { lanes, indexOf: (moment) => indexes.get(moment) ?? 0 };
}
