import type { DeclaredHook, Flaw, HookRules, Settings } from "../core/install.js";
import { asArray, asObject, asString, type JsonObject } from "../core/json.js";
import type { KeyPath } from "./settings/json-text.js";

/** An edit of the settings that makes the agent load a hook. */
export type HookRepair = { at: KeyPath } & ({ edit: "rename"; to: string } | { edit: "add_type" | "add_group" });

export interface Hook extends DeclaredHook {
  command?: string;
  /** Why the agent will not load the hook. */
  dropped?: string;
  repair?: HookRepair;
  /** Why it can never fire, though it is well formed. */
  unmatched?: Flaw;
}

type HookFault = Pick<Hook, "dropped" | "repair">;

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, "");
const hasOtherKey = (object: JsonObject, keys: readonly string[]): boolean =>
  Object.keys(object).some((key) => !keys.includes(key));

function judgeEvent(event: string, events: JsonObject, rules: HookRules): HookFault | undefined {
  const meant = rules.events.find((known) => lettersOf(known) === lettersOf(event));
  if (meant !== undefined && meant !== event) {
    const rename: HookRepair = { at: ["hooks", event], edit: "rename", to: meant };
    const repair = Object.hasOwn(events, meant) ? undefined : rename;
    return { dropped: `its event must be spelled ${meant}`, repair };
  }
  if (rules.complete && meant === undefined) return { dropped: "the agent has no such event" };
  if (rules.strict && !/^[A-Z][A-Za-z]*$/.test(event)) return { dropped: "its event's name is not in CamelCase" };
  return Array.isArray(events[event]) ? undefined : { dropped: "its event does not hold a list" };
}

function judgeGroup(group: JsonObject, at: KeyPath, rules: HookRules): HookFault | undefined {
  if (!Array.isArray(group.hooks)) {
    const isHandler = asString(group.command) && group.matcher === undefined;
    const repair: HookRepair | undefined = isHandler ? { at, edit: "add_group" } : undefined;
    return { dropped: 'it is not inside a "hooks" list', repair };
  }
  const keys = rules.strict?.groupKeys;
  return keys && hasOtherKey(group, keys)
    ? { dropped: `its group has a key other than ${keys.join(", ")}` }
    : undefined;
}

function judgeHandler(handler: JsonObject, at: KeyPath, rules: HookRules): HookFault | undefined {
  if (handler.type === undefined || (rules.strict && handler.type !== "command")) {
    const isCommand = handler.type === undefined && asString(handler.command);
    const repair: HookRepair | undefined = isCommand ? { at, edit: "add_type" } : undefined;
    return { dropped: 'it lacks "type": "command"', repair };
  }
  if (handler.type === "command" && (handler.command ?? handler.commandWindows) === undefined)
    return { dropped: "it has no command" };
  const keys = rules.strict?.handlerKeys;
  return keys && hasOtherKey(handler, keys) ? { dropped: `it has a key other than ${keys.join(", ")}` } : undefined;
}

/** Every handler in a file, and for each whether the agent will load it. */
export function hooksIn(file: Settings, rules: HookRules | undefined): Hook[] {
  if (!rules || !file.hooks) return [];
  const events = asObject(file.data.hooks);
  return Object.entries(events).flatMap(([event, groups]) => {
    if (rules.otherKeys?.includes(event)) return [];
    // Beside the events, an agent may keep other things, such as its record of approved hooks.
    if (!Array.isArray(groups) && !rules.events.includes(event)) return [];
    return (Array.isArray(groups) ? groups : [groups]).map(asObject).flatMap((group, groupIndex) => {
      const at = ["hooks", event, groupIndex];
      const outer = judgeEvent(event, events, rules) ?? judgeGroup(group, at, rules);
      const handlers = Array.isArray(group.hooks) ? asArray(group.hooks).map(asObject) : [group];
      return handlers.map((handler, index): Hook => {
        const hook = {
          file,
          event,
          matcher: asString(group.matcher),
          group,
          handler,
          position: [groupIndex, index] as const,
        };
        const fault = outer ?? judgeHandler(handler, [...at, "hooks", index], rules);
        const { dropped = rules.faultOf?.(hook), repair } = fault ?? {};
        const { matcher } = hook;
        const unmatched = dropped || matcher === undefined ? undefined : rules.matcherFault?.({ event, matcher });
        return { ...hook, command: asString(handler.command), dropped, repair, unmatched };
      });
    });
  });
}
