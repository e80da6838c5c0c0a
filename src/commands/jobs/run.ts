import type { Background, JobRecord } from "../../agents/registry.js";
import { sinkFor } from "../../core/collector.js";
import type { Environment } from "../../core/environment.js";
import type { Session } from "../../core/session.js";
import { inspectSession, type SessionHeader } from "../../sessions/inspect.js";
import { markedChildren, outlineIfReadable } from "../../sessions/outline.js";
import { readSession } from "../../sessions/read.js";
import { childFinder } from "../../sessions/select.js";
import { isoTime } from "../../util/format.js";
import { jobListFold, type ListedJob } from "./job-list.js";

export interface Jobs extends SessionHeader, Omit<Background, "watches"> {
  jobs_path: string;
  delegates_path?: string;
  filtered?: string;
}

/** A parent may never hear of its child's end, or hear of a failure as a success. The child's own log knows. */
function withChild(job: JobRecord, child: Session): JobRecord {
  const outline = outlineIfReadable(child);
  const linked = { ...job, transcript_ref: child.ref, started_at: job.started_at ?? isoTime(outline?.startedAt) };
  const outcome = outline?.outcome ?? "none";
  if (outcome === "unfinished" || outcome === "none" || (job.status !== "running" && outcome !== "failed"))
    return linked;
  const ended_at = isoTime(outline?.endedAt) ?? job.ended_at;
  if (outcome === "abandoned") return { ...linked, status: "failed", reason: "runtime_lost", ended_at };
  return { ...linked, status: outcome, reason: outcome, ended_at };
}

function jobsFromEvents(env: Environment, session: Session): Omit<Background, "watches"> {
  const fold = jobListFold();
  const coverage = readSession(session, sinkFor([fold]));
  const listed = fold.finish();
  const children = new Map(markedChildren(childFinder(env), session).map((child) => [child.id, child]));
  const linked = new Set(listed.map(({ childId }) => childId));
  const unlinked = [...children.values()]
    .filter((child) => !child.helper && !linked.has(child.id))
    .map(({ id }): ListedJob => {
      return {
        childId: id,
        job: { job_id: id, type: "delegate", status: "running", output_bytes: null, started_at: null },
      };
    });
  const jobs = [...listed, ...unlinked].map(({ job, childId = "" }) => {
    const child = children.get(childId);
    return { ...(child ? withChild(job, child) : job), owner_session_id: session.id };
  });
  return { jobs, coverage };
}

export async function jobs(env: Environment, options: { selector: string; job?: string }): Promise<Jobs> {
  const { session, subject, inspection } = await inspectSession(options.selector, env);
  const paths = inspection?.paths(session, env);
  const found = inspection?.background(session, env) ?? jobsFromEvents(env, session);
  return {
    ...subject,
    jobs_path: paths?.jobs_path ?? session.path,
    delegates_path: paths?.delegates_path,
    filtered: options.job ? `job:${options.job}` : undefined,
    jobs: found.jobs.filter((job) => !options.job || job.job_id === options.job),
    delegates: found.delegates,
    failures: found.failures,
    diagnostics: found.diagnostics,
    coverage: found.coverage,
  };
}
