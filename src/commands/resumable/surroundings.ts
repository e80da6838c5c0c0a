import { agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { Flaw, Install, InstallFaults } from "../../core/install.js";
import type { Session } from "../../core/session.js";
import { findInstallFaults } from "../../install/faults.js";
import { placeSessions } from "../../install/placed-sessions.js";
import { isFolder } from "../../io/files.js";
import type { LockReport } from "../../locks/report.js";
import { shellLine } from "../../util/shell-quote.js";
import { isOlder } from "../../util/versions.js";
import type { ProblemKind } from "./problems.js";
import type { LogSurvey } from "./survey.js";

/** Resumes are reported to hang or run out of memory from about twice this size. */
const LARGE_LOG_BYTES = 250e6;

export interface MachineObstacles {
  /** The agent's own words for some of the problems. */
  flaws: Partial<Record<ProblemKind, Flaw & { severity?: "risk" }>>;
  /** Set if the workspace is gone: what goes on with the session, or a copy of it, in the folder that it moved to. */
  commandAfterMove?(session: Session): string;
}

function whyUnlisted(
  session: Session,
  workspace: string,
  install: Install,
  faults: InstallFaults,
  env: Environment,
): Flaw | undefined {
  const keeping = install.sessionKeeping;
  if (!keeping?.whyUnlisted) return undefined;
  const latest = (): Session | undefined =>
    placeSessions(agentNamed(session.runtime).store.list(env).sessions, install).find(
      (one) => one.workspace === workspace,
    )?.session;
  return faults.whyUnlisted?.(workspace, latest)?.(session, keeping.originOf(session));
}

/** Adds to a survey what the machine holds against a resume. */
export async function addSurroundings(
  env: Environment,
  { problems, provider, version }: LogSurvey,
  session: Session,
  { workspace, classification }: LockReport,
): Promise<MachineObstacles> {
  const agent = agentNamed(session.runtime);
  const install = await agent.install?.();
  const faults = await findInstallFaults(agent, env, workspace ? [workspace] : []);
  const isGone = workspace !== null && !isFolder(workspace);
  const keeping = isGone ? install?.sessionKeeping : undefined;
  const move = keeping?.afterMove(session);
  const lost = provider === undefined ? undefined : faults.lostProvider?.(provider, workspace ?? undefined, version);
  const archived = install?.sessionKeeping?.archived?.(session);
  const unlisted =
    install && workspace && !isGone && !lost && !archived
      ? whyUnlisted(session, workspace, install, faults, env)
      : undefined;
  if (lost) problems.add("provider_missing");
  if (archived) problems.add("archived");
  if (unlisted) problems.add("unlisted");
  if (isGone) problems.add("workspace_missing");
  if (classification === "unsafe_mutation") problems.add("unsafe_lock");
  if (classification.startsWith("live_")) problems.add("session_open");
  if (faults.config.some(({ kind, since }) => kind === "syntax" || (kind === "refused" && !isOlder(version, since))))
    problems.add("settings_invalid");
  if (session.bytes > LARGE_LOG_BYTES) problems.add("large_log");
  return {
    flaws: {
      provider_missing: lost && { ...lost, severity: lost.isReplaced ? undefined : "risk" },
      archived: archived && { ...archived, remedy: `Run \`${shellLine(archived.command)}\` first.` },
      unlisted,
      workspace_missing: move && { ...move, cause: `its workspace, ${workspace}, does not exist here: ${move.cause}` },
    },
    commandAfterMove: keeping && ((one) => shellLine(keeping.afterMove(one).command)),
  };
}
