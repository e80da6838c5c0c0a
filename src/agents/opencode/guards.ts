import type { Setup } from "../../core/install.js";
import { asArray, asObject, asString } from "../../core/json.js";
import type { Guard, Guards } from "../../core/remedy.js";
import { fitsWildcard } from "../../util/wildcard.js";
import { commandPatterns, sampleCommand } from "../kit/guards.js";

/** Of opencode's rules, the last one that fits wins. */

interface Rule {
  tool: string;
  pattern: string;
  decision: unknown;
  path: string;
}

/** A word in place of a table holds for everything. */
const entriesOf = (value: unknown): [string, unknown][] =>
  typeof value === "string" ? [["*", value]] : Object.entries(asObject(value));

/** opencode 2 still takes `permission` and the name `bash`, and puts the rules of its own `permissions` after those. */
const rulesIn = ({ settings }: Setup): Rule[] =>
  settings.flatMap(({ data, path }) =>
    [
      ...entriesOf(data.permission).flatMap(([action, table]) =>
        entriesOf(table).map(([resource, effect]) => ({ action, resource, effect })),
      ),
      ...asArray(data.permissions).map(asObject),
    ].map(({ action, resource, effect }) => ({
      tool: action === "shell" ? "bash" : (asString(action) ?? ""),
      pattern: asString(resource) ?? "",
      decision: effect,
      path,
    })),
  );

function spelled(guard: Guard): { tool: string; patterns: string[]; sample: string } | undefined {
  if ("words" in guard)
    return { tool: "bash", patterns: commandPatterns(guard.words), sample: sampleCommand(guard.words) };
  return "file" in guard ? { tool: "edit", patterns: [`*${guard.file}`], sample: guard.file } : undefined;
}

export const guards: Guards = {
  ruleFor(guard, decision) {
    const { tool, patterns = [] } = spelled(guard) ?? {};
    const table = patterns.map((pattern) => `"${pattern}": "${decision}"`).join(", ");
    return tool ? { target: "opencode.json", text: `{ "permission": { "${tool}": { ${table} } } }` } : undefined;
  },
  ruleOn(guard, setup) {
    const { tool = "", sample = "" } = spelled(guard) ?? {};
    const last = rulesIn(setup).findLast((rule) => fitsWildcard(rule.tool, tool) && fitsWildcard(rule.pattern, sample));
    return last?.decision === "ask" || last?.decision === "deny"
      ? { decision: last.decision, path: last.path }
      : undefined;
  },
  mayOverride: (setup) =>
    rulesIn(setup).some(({ tool, decision }) => decision === "deny" && /^(?:bash|edit|\*)$/.test(tool)),
};
