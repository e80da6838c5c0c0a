/** The ways in which Gemini CLI switches a hook, a server or an extension off. */
import { join } from "node:path";
import type { DeclaredHook, HookState, Plugin, Setup } from "../../core/install.js";
import { asArray, asString, valueAt } from "../../core/json.js";
import { peekJson } from "../../io/files.js";
import { fitsWildcard } from "../../util/wildcard.js";
import { visibleNames, winningValue } from "../kit/setup.js";
import { configRoot } from "./store.js";

const idOf = (name: unknown): string => String(name).trim().toLowerCase();

/** The list that each file has under a key. */
const listsAt = ({ settings }: Setup, ...keys: string[]): unknown[][] =>
  settings.map(({ data }) => valueAt(data, keys)).filter(Array.isArray);

export function hookState({ handler }: DeclaredHook, setup: Setup): HookState {
  const isListed = listsAt(setup, "hooksConfig", "disabled").some((list) =>
    list.includes(handler.name || handler.command),
  );
  return { enabled: !isListed && winningValue(setup.settings, "hooksConfig", "enabled") !== false };
}

/** A server must be in every file's `mcp.allowed`, and in no file's `mcp.excluded`. */
export function isServerOff(name: string, setup: Setup): boolean {
  const hasIt = (list: unknown[]): boolean => list.map(idOf).includes(idOf(name));
  const switches = peekJson(join(configRoot(setup.env), "mcp-server-enablement.json"));
  return (
    valueAt(switches, [idOf(name), "enabled"]) === false ||
    listsAt(setup, "mcp", "excluded").some(hasIt) ||
    !listsAt(setup, "mcp", "allowed").every((list) => list.length === 0 || hasIt(list))
  );
}

export const isSkillOff = (name: string, setup: Setup): boolean =>
  listsAt(setup, "skills", "disabled").some((list) => list.map(idOf).includes(idOf(name)));

/** Of the rules for an extension, the last that covers the workspace counts. One that starts with `!` switches it off. */
export function extensions({ env, workspace }: Setup): Plugin[] {
  const folder = join(configRoot(env), "extensions");
  const switches = peekJson(join(folder, "extension-enablement.json"));
  const here = `/${workspace.replaceAll("\\", "/")}/`.replaceAll("//", "/");
  return visibleNames(folder)
    .filter((name) => !name.endsWith(".json"))
    .map((name) => {
      const rules = asArray(valueAt(switches, [name, "overrides"])).flatMap((rule) => asString(rule) ?? []);
      return { name, enabled: !rules.findLast((rule) => fitsWildcard(rule.replace(/^!/, ""), here))?.startsWith("!") };
    });
}
