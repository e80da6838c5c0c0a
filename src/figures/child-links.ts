import type { ChildLink } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import { type Span, spanOf } from "../core/incident.js";
import { getOrAdd } from "../util/collections.js";
import { shortName } from "../work/names.js";

interface State {
  links: Map<string, ChildLink>;
  delegateJobs: Map<string, Span>;
}

const linkTo = ({ links }: State, id: string, span: Span): ChildLink =>
  getOrAdd(links, id, () => ({ id: shortName(id), span }));

export const childLinksFold: Fold<State, ChildLink[]> = {
  start: () => ({ links: new Map(), delegateJobs: new Map() }),
  on: {
    child_link(state, { at, childId, helper, session }) {
      const child = linkTo(state, childId, spanOf(at));
      if (helper) child.helper = true;
      if (session) child.inline = { stream: session.stream };
    },
    job_start({ delegateJobs }, { at, jobId, type }) {
      if (type === "delegate") delegateJobs.set(jobId, spanOf(at));
    },
    job_end(state, { at, jobId, childId, status, reason }) {
      const started = state.delegateJobs.get(jobId);
      if (childId === undefined && (!started || status === "completed")) return;
      const span = { ...(started ?? spanOf(at)), lastEntry: at.entry };
      Object.assign(linkTo(state, childId ?? jobId, span), { span, status, reason: shortName(reason) });
    },
  },
  finish: ({ links }) => [...links.values()],
};
