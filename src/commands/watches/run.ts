import type { Background, Watch } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { inspectSession, type SessionHeader } from "../../sessions/inspect.js";

export interface WatchesOptions {
  selector: string;
  watch?: string;
  /** Only watches that triggered themselves until the agent dropped a delivery. */
  selfLoops?: boolean;
}

export interface Watches extends SessionHeader, Pick<Background, "failures" | "diagnostics" | "coverage"> {
  jobs_path?: string;
  filtered?: string;
  /** Null for an agent that has no watches. */
  watches: Watch[] | null;
}

export async function watches(env: Environment, { selector, watch, selfLoops }: WatchesOptions): Promise<Watches> {
  const { session, subject, inspection } = await inspectSession(selector, env);
  if (!inspection) return { ...subject, watches: null, coverage: new CoverageLog().finish(undefined, ["watches"]) };
  const { watches: all, failures, diagnostics, coverage } = inspection.background(session, env);
  return {
    ...subject,
    jobs_path: inspection.paths(session, env).jobs_path,
    filtered: [selfLoops && "self-loops", watch && `watch:${watch}`].filter(Boolean).join(",") || undefined,
    watches: all.filter((it) => (!watch || it.watch_id === watch) && (!selfLoops || it.runaway_drops > 0)),
    failures,
    diagnostics,
    coverage,
  };
}
