import type { ChildLink } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import { type Pointer, pointTo, type Span, spanOf } from "../core/place.js";
import { getOrAdd } from "../util/collections.js";
import { hasFailed } from "../work/failure.js";
import { shortName } from "../work/names.js";

interface State {
  links: Map<string, ChildLink>;
  delegateJobs: Map<string, Span>;
  /** The latest result of a delegate that told its parent of a failure. */
  failure?: { entry: number; result: Pointer };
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
    tool_result(state, result) {
      const { at, call } = result;
      if (call?.action.type === "delegate" && hasFailed(result))
        state.failure = { entry: at.entry, result: pointTo(result) };
    },
    job_end(state, { at, jobId, childId, status, reason }) {
      const started = state.delegateJobs.get(jobId);
      if (childId === undefined && (!started || status === "completed")) return;
      const evidence = status !== "completed" && state.failure?.entry === at.entry ? [state.failure.result] : undefined;
      const span = { ...(started ?? spanOf(at)), lastEntry: at.entry, evidence };
      Object.assign(linkTo(state, childId ?? jobId, span), { span, status, reason: shortName(reason) });
    },
  },
  finish: ({ links }) => [...links.values()],
};
