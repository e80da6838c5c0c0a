import type { Agent } from "../core/agent.js";
import type { Environment } from "../core/environment.js";
import { type Incident, incident, WHOLE_SESSION } from "../core/incident.js";
import { findInstallFaults } from "../install/faults.js";
import { abbreviateHome } from "../util/format.js";
import { fitsWildcard } from "../util/wildcard.js";
import type { DiagnosedSession } from "./families.js";

/** An agent's installation, as a subject for runbooks. */
export interface Installation {
  runtime: string;
  facts?: undefined;
  incidents: Incident[];
}

/** Whether a hook would have run in a session whose log shows no hook at all. */
function wouldHaveRun({ event, matcher }: { event: string; matcher?: string }, { facts }: DiagnosedSession): boolean {
  if (facts.profile.hookRuns > 0 || facts.profile.runs === 0) return false;
  if (!event.endsWith("ToolUse")) return /^(?:SessionStart|UserPromptSubmit|Stop)$/.test(event);
  const patterns = (matcher || "*").replaceAll(".*", "*").split("|");
  return Object.keys(facts.health.tool_calls).some((tool) => patterns.some((pattern) => fitsWildcard(pattern, tool)));
}

/** Settings that are broken now. They matter most where the log cannot show them: an agent skips them in silence. */
export async function examineInstall(
  runtime: Agent,
  members: readonly DiagnosedSession[],
  env: Environment,
): Promise<Installation> {
  const own = members.filter(({ session }) => session.runtime === runtime.name);
  const workspaces = [...new Set(own.flatMap(({ facts }) => facts.profile.workspace ?? []))];
  const { config, missingHooks } = await findInstallFaults(runtime, env, workspaces);
  const incidents = [
    ...config.map(({ path, line, column, kind, cause }) => {
      const subject = [abbreviateHome(path, env.home), line, column].filter(Boolean).join(":");
      return incident("config", { subject, kind, cause }, WHOLE_SESSION, {
        identity: `${abbreviateHome(path, env.home)} ${kind}`,
      });
    }),
    ...missingHooks
      .filter((hook) => own.some((member) => wouldHaveRun(hook, member)))
      .map(({ event, program }) => {
        const fields = {
          outcome: "missing",
          event,
          subject: program,
          count: null,
          most_in_a_turn: null,
          exit_code: null,
        };
        return incident("hook", fields, WHOLE_SESSION, { identity: program });
      }),
  ];
  return { runtime: runtime.name, incidents };
}
