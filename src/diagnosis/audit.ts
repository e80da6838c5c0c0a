import { agentNamed } from "../agents/registry.js";
import type { Environment } from "../core/environment.js";
import type { DiagnosedSession } from "../core/facts.js";
import type { Runbook } from "../core/runbook.js";
import type { Session } from "../core/session.js";
import { INCIDENT_KINDS } from "../detectors/registry.js";
import type { Gap } from "../runbooks/evaluate.js";
import { findGaps } from "../runbooks/evaluate.js";
import { familyOf } from "../sessions/select.js";
import { occurrencesIn } from "./diagnose.js";
import type { Occurrence } from "./occurrence.js";
import { distinctSessions } from "./reading/scope.js";

function usesKindThat(runbook: Runbook, trait: "needsFamily" | "inSettings"): boolean {
  return runbook.checks.some(({ each }) => each !== undefined && INCIDENT_KINDS.get(each)?.[trait]);
}

/** The sessions that must be read to judge these by one runbook. */
export function neededFor(runbook: Runbook, sessions: readonly Session[], env: Environment): Session[] {
  return distinctSessions(
    usesKindThat(runbook, "needsFamily") ? sessions.flatMap((one) => familyOf(one, env)) : sessions,
  );
}

/** Every check of one runbook that trips, symptoms too, and every check that cannot be evaluated. */
export async function tryRunbook(
  runbook: Runbook,
  members: readonly DiagnosedSession[],
  runner: string,
  env: Environment,
): Promise<{ occurrences: Occurrence[]; gaps: Gap<DiagnosedSession>[] }> {
  const checksSettings = !env.stateDir && usesKindThat(runbook, "inSettings");
  const agents = [...new Set(checksSettings ? members.map(({ session }) => agentNamed(session.runtime)) : [])];
  const occurrences = await occurrencesIn(members, [runbook], env, { runner, installs: { members, agents } });
  return { occurrences, gaps: findGaps(runbook, members, runner, occurrences) };
}
