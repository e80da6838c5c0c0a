import { isAbsolute } from "node:path";
import { agentsIn } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { DiagnosisRequest } from "../../diagnosis/diagnose.js";
import type { ScopeOptions } from "../../diagnosis/scope.js";

/** Whose settings are judged with a scope: every agent's, or with selectors those of the sessions' agents. */
export function installsIn({ selectors = [] }: ScopeOptions, env: Environment): DiagnosisRequest["installs"] {
  return (read) => {
    // Logs from elsewhere say nothing of the agents that are installed here.
    const members = read.filter(({ session }) => !isAbsolute(session.ref));
    const isUsed = (name: string): boolean => members.some(({ session }) => session.runtime === name);
    const agents = env.stateDir ? [] : agentsIn(env).filter(({ name }) => selectors.length === 0 || isUsed(name));
    return { members, agents };
  };
}
