import { asArray, valueAt } from "../../core/json.js";
import type { Guard, Guards } from "../../core/remedy.js";
import { fitsWildcard } from "../../util/wildcard.js";
import { commandPatterns, sampleCommand } from "../kit/guards.js";

/** Claude Code tries deny, then ask, then allow, so no rule of ours can override a stricter one. */

const RULE = /^([\w*-]+)(?:\((.*)\))?$/s;

function rulesFor(guard: Guard): string[] {
  if ("words" in guard) return commandPatterns(guard.words).map((pattern) => `Bash(${pattern})`);
  return ["tool" in guard ? guard.tool : `Edit(**/${guard.file})`];
}

function covers(rule: unknown, guard: Guard): boolean {
  const [, tool = "", pattern = "*"] = RULE.exec(String(rule)) ?? [];
  if ("tool" in guard) return fitsWildcard(tool, guard.tool) || guard.tool.startsWith(`${tool}__`);
  if ("file" in guard) return tool === "Edit" && fitsWildcard(pattern.replace(/^\*\*\//, ""), guard.file);
  return tool === "Bash" && fitsWildcard(pattern.replace(/:\*$/, " *"), sampleCommand(guard.words));
}

export const guards: Guards = {
  ruleFor: (guard, decision) => ({
    target: ".claude/settings.local.json",
    text: `{ "permissions": { "${decision}": ["${rulesFor(guard).join('", "')}"] } }`,
  }),
  ruleOn: (guard, { settings }) =>
    (["deny", "ask"] as const).flatMap((decision) =>
      settings
        .filter(({ data }) => asArray(valueAt(data, ["permissions", decision])).some((rule) => covers(rule, guard)))
        .map(({ path }) => ({ decision, path })),
    )[0],
};
