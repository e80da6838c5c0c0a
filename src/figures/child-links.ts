import type { JobStatus } from "../core/event.js";
import type { Fold } from "../core/fold.js";
import { type Span, spanOf } from "../core/incident.js";
import type { Session } from "../core/session.js";
import { newRecent, recall, remember } from "../util/recent.js";
import { shortName } from "./subject.js";

const MAX_CHILDREN = 10_000;

/** A child as its parent's log tells of it. */
export interface ChildLink {
  /** The child's session id, or else the id of its job. */
  id: string;
  span: Span;
  helper?: boolean;
  /** How its latest job ended. */
  status?: JobStatus;
  reason?: string;
  /** Its records are in the parent's log, as this stream. */
  inline?: Pick<Session, "stream">;
}

export function delegatesFold(): Fold<ChildLink[]> {
  const links = new Map<string, ChildLink>();
  const delegateJobs = newRecent<string, Span>(MAX_CHILDREN);

  function link(id: string, span: Span): ChildLink {
    const known = links.get(id) ?? { id: shortName(id), span };
    if (links.size < MAX_CHILDREN) links.set(id, known);
    return known;
  }

  return {
    on: {
      child_link({ at, childId, helper, session }) {
        const child = link(childId, spanOf(at));
        if (helper) child.helper = true;
        if (session) child.inline = { stream: session.stream };
      },
      job_start({ at, jobId, type }) {
        if (type === "delegate") remember(delegateJobs, jobId, spanOf(at));
      },
      job_end({ at, jobId, childId, status, reason }) {
        const started = recall(delegateJobs, jobId);
        if (childId === undefined && (!started || status === "completed")) return;
        const span = { ...(started ?? spanOf(at)), lastEntry: at.entry };
        Object.assign(link(childId ?? jobId, span), { span, status, reason: shortName(reason) });
      },
    },
    finish: () => [...links.values()],
  };
}
