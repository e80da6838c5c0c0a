import { asArray, isObject, type JsonObject, valueAt } from "../core/json.js";
import type { Prescription } from "../core/remedy.js";
import { parseSettings } from "../install/settings/load.js";

/** The text of a remedy for a settings file is a fragment of that file. */

/** One value of a fragment: that of a key, or one item of the key's list. */
export interface Setting {
  keys: string[];
  value: unknown;
  isItem: boolean;
}

function settingsUnder(data: JsonObject, above: readonly string[]): Setting[] {
  return Object.entries(data).flatMap(([key, value]): Setting[] => {
    const keys = [...above, key];
    if (Array.isArray(value)) return value.map((item) => ({ keys, value: item, isItem: true }));
    return isObject(value) ? settingsUnder(value, keys) : [{ keys, value, isItem: false }];
  });
}

/** Empty if the text is no fragment of JSON or TOML. */
export function settingsOf({ target, text }: Prescription): Setting[] {
  const syntax = target.endsWith(".toml") ? "toml" : "json";
  return settingsUnder(parseSettings(text, { path: target, syntax, scope: "project" }).data ?? {}, []);
}

export function hasSetting(data: JsonObject, { keys, value, isItem }: Setting): boolean {
  const found = valueAt(data, keys);
  // A remedy's number is an upper limit, so a lower one of the user's does as well.
  if (typeof value === "number" && typeof found === "number") return found <= value;
  // A variable may be written as a number or as text.
  return isItem ? asArray(found).includes(value) : !isObject(found) && String(found) === String(value);
}
