/** What opencode 1.19.5 accepts in its settings. test/check-real-clis.test.js holds these rules to the real program. */
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Objection, Settings, Setup } from "../../core/install.js";
import { asObject, type JsonObject } from "../../core/json.js";
import { byType, each, either, flag, listOf, oneOf, table, tableOf, text, texts, wholeNumber } from "../kit/shape.js";

export const TRIED_VERSION = "1.19.5";
const FILE_REFERENCE = /\{file:([^{}]+)\}/g;

const SERVER_FIELDS = { enabled: flag, timeout: wholeNumber(1) };
const SERVER = byType({
  local: table({ ...SERVER_FIELDS, command: texts, environment: tableOf(text) }, ["command"]),
  remote: table({ ...SERVER_FIELDS, url: text, headers: tableOf(text) }, ["url"]),
});
/** An entry that only switches a server of another file on or off. A malformed server with `enabled` is taken for one. */
const SWITCH = table({ enabled: flag }, ["enabled"]);
const ACTION = oneOf("ask allow deny");

const SETTINGS = table({
  ...each("model small_model default_agent username", text),
  ...each("instructions disabled_providers enabled_providers", texts),
  snapshot: flag,
  plugin: listOf(),
  share: oneOf("manual auto disabled"),
  autoupdate: either(flag, oneOf("notify")),
  tools: tableOf(flag),
  permission: either(tableOf(either(ACTION, tableOf(ACTION))), ACTION),
  compaction: table(each("auto prune", flag)),
  mcp: tableOf(either(SERVER, SWITCH)),
  provider: tableOf(table({ ...each("npm name", text), options: table(), models: tableOf(table()) })),
  agent: tableOf(table({ ...each("model prompt description", text), mode: oneOf("subagent primary all") })),
  command: tableOf(table({ template: text }, ["template"])),
});

/** `{file:…}` in any string is replaced by that file's text when the settings load. */
function missingFiles({ data, path }: Settings, { env }: Setup): string[] {
  return [...JSON.stringify(data).matchAll(FILE_REFERENCE)].flatMap(([, name = ""]) => {
    const file = name.startsWith("~/") ? join(env.home, name.slice(2)) : resolve(dirname(path), name);
    return existsSync(file) ? [] : `it refers to ${file}, which does not exist`;
  });
}

/** Keys that people bring over from other agents. */
function ignoredKeys(data: JsonObject): Objection[] {
  const ignored = (key: string, remedy: string): Objection => ({
    effect: "dropped",
    cause: `${key} is ignored`,
    remedy,
  });
  return [
    ...(data.mcpServers ? [ignored("mcpServers", 'Declare each server under "mcp", with `opencode mcp add`.')] : []),
    ...Object.entries(asObject(data.mcp)).flatMap(([name, server]) =>
      asObject(server).env ? ignored(`mcp.${name}.env`, 'Rename it to "environment".') : [],
    ),
  ];
}

export function validate(file: Settings, setup: Setup): Objection[] {
  if (file.agentOwned) return [];
  const refusals = [...SETTINGS(file.data, ""), ...missingFiles(file, setup)];
  return [...refusals.map((cause): Objection => ({ effect: "refused", cause })), ...ignoredKeys(file.data)];
}

export function serverFault(definition: JsonObject): string | undefined {
  return definition.command || definition.url ? SERVER(definition, "")[0] : undefined;
}
