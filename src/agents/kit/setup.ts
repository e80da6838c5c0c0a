import { resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import type { Install, Plugin, Settings, Sourced } from "../../core/install.js";
import { asArray, asObject, asString, type JsonObject, own, valueAt } from "../../core/json.js";
import { listFolder, peekJson, textIfReadable } from "../../io/files.js";
import { expandHome } from "../../util/home.js";

/** The text that the file of highest precedence gives for a key. */
export function fromSettings(settings: readonly Settings[], ...keys: string[]): Sourced | undefined {
  const file = settings.findLast(({ data }) => asString(valueAt(data, keys)));
  return file && { value: String(valueAt(file.data, keys)), source: file.path };
}

/** The first of these variables that is set. */
export function fromVariables(env: Environment, ...names: string[]): Sourced | undefined {
  const name = names.find((candidate) => env.vars[candidate]);
  return name === undefined ? undefined : { value: env.vars[name] ?? "", source: name };
}

export const isSwitchedOn = (value = ""): boolean => /^(?:1|true|yes|on)$/i.test(value);

/** The providers whose variable is set. */
export function providersInVariables(env: Environment, providerOf: Readonly<Record<string, string>>): Sourced[] {
  return Object.entries(providerOf).flatMap(([source, value]) => (env.vars[source] ? { value, source } : []));
}

/** The names in a credential file whose values are tables. A bare value's key is not a provider's name. */
export function providersInFile(file: Settings | undefined, ...wrappers: string[]): Sourced[] {
  if (!file) return [];
  const table = wrappers.map((key) => own(file.data, key)).find(Boolean) ?? file.data;
  const names = Object.entries(asObject(table)).flatMap(([name, entry]) =>
    entry && typeof entry === "object" ? name : [],
  );
  const holdsText = Object.values(asObject(table)).some((entry) => asString(entry));
  return (names.length === 0 && holdsText ? ["default"] : names).map((value) => ({ value, source: file.path }));
}

export function settingsAt(settings: readonly Settings[], path: string): Settings | undefined {
  return settings.find((file) => file.path === path);
}

/** A path that a file names, from the home folder or from this one. */
export function pathFrom(folder: string, name: string, { home }: Environment): string {
  return resolve(folder, expandHome(name, home));
}

export function visibleNames(folder: string): string[] {
  return listFolder(folder).flatMap(({ name }) => (name.startsWith(".") ? [] : name));
}

/** The names of the variables that a `.env` file sets. */
export function namesInEnvFile(path: string): string[] {
  return textIfReadable(path)
    .split("\n")
    .flatMap((line) => /^(?:export )?(\w+) *= *\S/.exec(line.trim())?.[1] ?? []);
}

/** The `skillFault` of an agent that skips a skill whose front matter lacks one of these fields. */
export function skillNeeding(...names: string[]): NonNullable<Install["skillFault"]> {
  return ({ fields }) => {
    if (fields === undefined) return "it has no front matter";
    // These agents read what is not YAML in their own lenient ways.
    const missing = fields && names.find((name) => !fields[name]);
    return missing ? `it has no ${missing}` : undefined;
  };
}

/** The plugins in an `installed_plugins.json`. An entry is one installation or a list of them. */
export function registeredPlugins(path: string, isEnabled: (name: string, entry: JsonObject) => boolean): Plugin[] {
  return Object.entries(asObject(peekJson(path).plugins)).map(([name, entries]) => {
    const entry = asObject(asArray(entries)[0] ?? entries);
    return { name, enabled: isEnabled(name, entry), path: asString(entry.installPath) };
  });
}

/** The value, of any type, that the file of highest precedence gives for a key. */
export function winningValue(settings: readonly Settings[], ...keys: string[]): unknown {
  return settings.map(({ data }) => valueAt(data, keys)).findLast((value) => value !== undefined);
}

/** The file whose value for a key takes effect. */
export function fileSetting(settings: readonly Settings[], ...keys: string[]): string | undefined {
  return settings.findLast(({ data }) => valueAt(data, keys) !== undefined)?.path;
}

/** The hook events that Claude Code defined and the other agents took over. */
export const COMMON_HOOK_EVENTS: readonly string[] =
  `PreToolUse PostToolUse PostToolUseFailure PermissionRequest UserPromptSubmit Notification Stop SubagentStart
  SubagentStop PreCompact PostCompact SessionStart SessionEnd`.split(/\s+/);

/** The usual variables of the providers, for an agent that takes any of them. */
export const PROVIDER_OF_KEY: Readonly<Record<string, string>> = {
  ANTHROPIC_API_KEY: "anthropic",
  OPENAI_API_KEY: "openai",
  GEMINI_API_KEY: "google",
  OPENROUTER_API_KEY: "openrouter",
};
