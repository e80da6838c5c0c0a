import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { agentNamed } from "../agents/registry.js";
import type { LockLayout } from "../core/agent.js";
import type { Coverage } from "../core/coverage.js";
import type { Environment } from "../core/environment.js";
import type { Session } from "../core/session.js";
import { measureFiles } from "../io/files.js";
import type { Lease } from "../io/flock.js";
import { presentWorkspace } from "../sessions/present-workspace.js";
import { resumeCommand } from "../sessions/resume-command.js";
import { storedSessionOf } from "../sessions/select.js";
import { isoTime } from "../util/format.js";
import type { LockHistory } from "./history.js";
import { readLockHistory } from "./history.js";
import { isVisible, pidInFile } from "./holders.js";
import { classify, type LockClass, type Observation, observe, signsOfMutation } from "./state.js";

const DEFAULT_WATCH_MS = 1500;

const NEXT_ACTIONS: Record<LockClass, string> = {
  no_owner: "Retry the resume. Leave any lock file where it is: it blocks nothing.",
  live_active:
    "The session is at work. If its screen looks stuck, suspect the terminal: find its window, or reattach to tmux or SSH. Do not resume it a second time.",
  live_idle: "Exit the process that has the session open in the normal way, then resume.",
  legacy_artifacts: "Retry the resume. The old owner-control files prove no owner; leave them in place.",
  unsafe_mutation:
    "Stop resuming this session. Copy its files as they are, so that both timelines are preserved, and exit each process that has it open in the normal way.",
  unknown: "Look for a running process of the agent before you resume. Leave the lock file where it is.",
};

export interface LockReport {
  ref: string;
  runtime: string;
  /** Null for an agent that takes no lock. */
  lock_path: string | null;
  lease: Lease["state"];
  /** Only a hint: a sandbox may not see the owner, and a PID is used again. */
  pid_hint: { pid: number; source: string; visible: boolean | null } | null;
  /** `advancing` is null if the log was not watched. */
  activity: { last_write: string | null; advancing: boolean | null };
  legacy_files: string[];
  classification: LockClass;
  /** What the classification rests on. */
  evidence: string[];
  next_action: string;
  workspace: string | null;
  /** The session is in the store, but its folder is gone, so `resume_command` may not work. */
  workspace_missing?: true;
  /** Null when a resume would do harm. */
  resume_command: string | null;
  coverage: Coverage;
}

export interface LockOptions {
  /** How long to wait for the log to grow, when something may own the session. */
  watchMs?: number;
  /** What the log shows of the lock, if the caller has read it already. */
  history?: LockHistory;
}

function describeLease({ lease, processes }: Observation, path: string | undefined, title: string): string {
  if (lease.state === "error") return `The lease could not be probed: ${lease.cause}.`;
  if (lease.state === "contended") return "A process holds the lease.";
  if (lease.state === "acquirable") return "The lock file exists, and no process holds it.";
  if (path) return "There is no lock file.";
  if (processes.some((hint) => hint.foreign))
    return `${title} takes no lock, and its process record is from another PID namespace, such as a container's.`;
  const running = processes.filter((hint) => hint.running).length;
  return `${title} takes no lock here. Of its processes that may have this session open, ${running || "none"} can be seen, which is only a hint.`;
}

function pidHint(seen: Observation, path: string | undefined, layout: LockLayout): LockReport["pid_hint"] {
  const recorded = seen.processes.find((hint) => hint.running) ?? seen.processes[0];
  if (recorded) return { pid: recorded.pid, source: recorded.source, visible: recorded.running };
  const [holder] = seen.holders;
  if (holder) return { pid: holder.pid, source: "/proc/locks", visible: true };
  const pid = path && layout.holdsPid ? pidInFile(path) : undefined;
  return path && pid ? { pid, source: path, visible: isVisible(pid) } : null;
}

/** Whether a process owns the session, and what is safe to do. It changes nothing and signals nobody. */
export async function inspectLock(env: Environment, session: Session, options: LockOptions = {}): Promise<LockReport> {
  const runtime = agentNamed(session.runtime);
  const layout = runtime.lock ?? {};
  const path = runtime.store.leasePath?.(session);
  const { watchMs = DEFAULT_WATCH_MS, history = readLockHistory(session) } = options;
  const seen = await observe(env, session, { path, layout, watchMs, history });
  const { parentId, secondWriter, coverage } = history;
  const workspace = presentWorkspace(session, history.workspace);
  const signs = signsOfMutation(seen);
  const classification = classify(seen, signs.length > 0);
  const evidence = [describeLease(seen, path, runtime.title), ...signs];
  if (seen.advancing !== null)
    evidence.push(`The log ${seen.advancing ? "grew" : "did not grow"} while it was watched.`);
  if (secondWriter !== undefined) evidence.push(`Two processes have written to this log, from record ${secondWriter}.`);
  return {
    ref: session.ref,
    runtime: runtime.name,
    lock_path: path ?? null,
    lease: seen.lease.state,
    pid_hint: pidHint(seen, path, layout),
    activity: {
      last_write: isoTime((session.stream ? session : measureFiles(session.files)).modifiedAt),
      advancing: seen.advancing,
    },
    legacy_files: seen.legacyFiles,
    classification,
    evidence,
    next_action: NEXT_ACTIONS[classification],
    workspace: workspace ?? null,
    workspace_missing: (workspace !== undefined && !isAbsolute(session.ref) && !existsSync(workspace)) || undefined,
    resume_command:
      signs.length > 0 || !storedSessionOf(session, env)
        ? null
        : resumeCommand({ ...session, parentId }, workspace, env),
    coverage,
  };
}
