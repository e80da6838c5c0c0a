/** What opencode 1.19.5 and 2.2.5 accept in their settings. test/real-clis holds these rules to the real programs. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Objection, Settings, Setup } from "../../core/install.js";
import { asObject, isObject, type JsonObject } from "../../core/json.js";
import { pathFrom } from "../kit/setup.js";
import {
  byType,
  each,
  either,
  flag,
  listOf,
  oneOf,
  type Shape,
  satisfying,
  table,
  tableOf,
  text,
  texts,
  wholeNumber,
} from "../kit/shape.js";
import { isVersion2 } from "./install-database.js";

export const TRIED_VERSIONS = ["1.19.5", "2.2.5"];
const FILE_REFERENCE = /\{file:([^{}]+)\}/g;

const serverWith = (fields: Record<string, Shape>): Shape =>
  byType({
    local: table({ ...fields, command: texts, environment: tableOf(text) }, ["command"]),
    remote: table({ ...fields, url: text, headers: tableOf(text) }, ["url"]),
  });
const SERVER = serverWith({ enabled: flag, timeout: wholeNumber(1) });
/** An entry that only switches a server of another file on or off. A malformed server with `enabled` is taken for one. */
const SWITCH = table({ enabled: flag }, ["enabled"]);
const TIMEOUTS = table(each("startup catalog execution", wholeNumber(1)));
const SERVER_IN_EITHER_FORM = serverWith({
  ...each("enabled disabled", flag),
  timeout: either(wholeNumber(1), TIMEOUTS),
});
const ACTION = oneOf("ask allow deny");
const MODEL_IN_PARTS = table(each("providerID model", text), ["providerID", "model"]);

const IN_BOTH = {
  ...each("small_model default_agent username", text),
  ...each("instructions disabled_providers enabled_providers", texts),
  snapshot: flag,
  plugin: listOf(),
  share: oneOf("manual auto disabled"),
  autoupdate: either(flag, oneOf("notify")),
  tools: tableOf(flag),
  permission: either(tableOf(either(ACTION, tableOf(ACTION))), ACTION),
  compaction: table(each("auto prune", flag)),
  provider: tableOf(table({ ...each("npm name", text), options: table(), models: tableOf(table()) })),
  agent: tableOf(table({ ...each("model prompt description", text), mode: oneOf("subagent primary all") })),
  command: tableOf(table({ template: text }, ["template"])),
};

const VERSION_1 = table({
  ...IN_BOTH,
  model: either(text, MODEL_IN_PARTS),
  mcp: tableOf(either(SERVER, SWITCH)),
  permissions: (_, key) => [`${key} is a setting of opencode 2, and this version takes only permission`],
});

const VERSION_2 = table({
  ...IN_BOTH,
  model: either(
    satisfying("provider/model", (value) => typeof value === "string" && value.includes("/")),
    MODEL_IN_PARTS,
  ),
  mcp: table({ timeout: either(wholeNumber(1), TIMEOUTS, SERVER) }),
  permissions: listOf(table({ ...each("action resource", text), effect: ACTION }, ["action", "resource", "effect"])),
  plugins: listOf(),
  ...each("providers agents commands", tableOf(table())),
});

/** Under `mcp`, `servers` and `timeout` are the names of servers only if they hold one. */
const isServer = (entry: unknown): boolean =>
  typeof asObject(entry).type === "string" || typeof asObject(entry).enabled === "boolean";

/** `mcp.servers.<name>` is the form of version 2, and `mcp.<name>` that of version 1. Each version reads both. */
function serversOf({ mcp }: JsonObject, isNew: boolean): { flat: JsonObject; nested: JsonObject } {
  const { servers } = asObject(mcp);
  const isSetting = (name: string): boolean => name === "servers" || (isNew && name === "timeout");
  const flat = Object.entries(asObject(mcp)).filter(([name, entry]) => !isSetting(name) || isServer(entry));
  return { flat: Object.fromEntries(flat), nested: isServer(servers) ? {} : asObject(servers) };
}

/** `{file:…}` in any string is replaced by that file's text when the settings load. */
function missingFiles({ data, path, text: inVariable }: Settings, { env, workspace }: Setup): string[] {
  return [...JSON.stringify(data).matchAll(FILE_REFERENCE)].flatMap(([, name = ""]) => {
    const file = pathFrom(inVariable === undefined ? dirname(path) : workspace, name, env);
    return existsSync(file) ? [] : `it refers to ${file}, which does not exist`;
  });
}

const ignored = (key: string, remedy: string): Objection => ({ effect: "dropped", cause: `${key} is ignored`, remedy });

/** Keys of a server that do nothing. Version 2 knows only one switch in each of the two forms. */
function ignoredKeys(servers: JsonObject, at: "mcp" | "mcp.servers", isNew: boolean): Objection[] {
  return Object.entries(servers).flatMap(([name, entry]) => {
    const [key, { type, env, enabled, disabled }] = [`${at}.${name}`, asObject(entry)];
    if (env) return ignored(`${key}.env`, 'Rename it to "environment".');
    if (!isNew) return [];
    if (type === undefined && enabled === false)
      return ignored(key, 'Repeat the whole server under mcp.servers, with "disabled": true.');
    if ((enabled === false) === (disabled === true)) return [];
    if (at === "mcp") return disabled ? ignored(`${key}.disabled`, 'Write "enabled": false.') : [];
    return disabled ? [] : ignored(`${key}.enabled`, 'Write "disabled": true.');
  });
}

/** Version 1 does not start with a wrong value. Version 2 skips the value, and says so only in its log. */
export function validate(file: Settings, setup: Setup): Objection[] {
  if (file.agentOwned) return [];
  const { data } = file;
  const isNew = isVersion2(setup);
  const { flat, nested } = serversOf(data, isNew);
  const wrong = isNew
    ? VERSION_2(data, "").map((cause) => `${cause}, so it is skipped`)
    : VERSION_1(isObject(data.mcp) ? { ...data, mcp: flat } : data, "");
  return [
    ...[...wrong, ...missingFiles(file, setup)].map(
      (cause): Objection => ({ effect: isNew ? "dropped" : "refused", cause }),
    ),
    ...(data.mcpServers ? [ignored("mcpServers", 'Declare each server under "mcp", with `opencode mcp add`.')] : []),
    ...ignoredKeys(flat, "mcp", isNew),
    ...ignoredKeys(nested, "mcp.servers", isNew),
  ];
}

/** The settings in the form of version 1, and with only the switch of each server that counts. */
export function effectiveData({ data, agentOwned }: Settings, setup: Setup): JsonObject {
  if (agentOwned) return data;
  const isNew = isVersion2(setup);
  const { flat, nested } = serversOf(data, isNew);
  const without = (servers: JsonObject, key: string): [string, unknown][] =>
    Object.entries(servers).map(([name, entry]) => {
      const { [key]: _, ...rest } = asObject(entry);
      return [name, isNew ? rest : entry];
    });
  const { providerID, model } = asObject(data.model);
  return {
    ...data,
    model: providerID && model ? `${providerID}/${model}` : data.model,
    mcp: Object.fromEntries([...without(flat, "disabled"), ...without(nested, "enabled")]),
  };
}

export function serverFault(definition: JsonObject): string | undefined {
  return definition.command || definition.url ? SERVER_IN_EITHER_FORM(definition, "")[0] : undefined;
}
