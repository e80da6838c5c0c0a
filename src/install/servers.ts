import type { Install, Settings } from "../core/install.js";
import { asObject, asString, type JsonObject, own } from "../core/json.js";

export interface Server {
  file: Settings;
  name: string;
  definition: JsonObject;
  enabled: boolean;
  /** Why the agent will not start the server. */
  dropped?: string;
}

/** Servers are listed in a table by name, or in an array with an `id` each. */
function entriesOf(list: unknown): [string, unknown][] {
  if (!Array.isArray(list)) return Object.entries(asObject(list));
  return list.map((entry, index) => [asString(asObject(entry).id ?? asObject(entry).name) ?? `#${index + 1}`, entry]);
}

function canBeReached({ command, url, httpUrl, transport, type }: JsonObject): boolean {
  const otherTransport = typeof type === "string" && !["stdio", "http", "sse"].includes(type);
  return Boolean(command ?? url ?? httpUrl ?? asObject(transport).command ?? asObject(transport).url) || otherTransport;
}

/** Every MCP server in the files. An entry may only adjust one that another file defines. */
export function serversIn(settings: readonly Settings[], { remoteServerKey, serverFault }: Install): Server[] {
  const servers = settings.flatMap((file) =>
    (file.serverKeys ?? [])
      .flatMap((key) => entriesOf(own(file.data, key)))
      .map(([name, entry]) => ({ file, name, definition: asObject(entry) })),
  );
  const defined = new Set(servers.flatMap(({ name, definition }) => (canBeReached(definition) ? name : [])));
  const faultOf = (name: string, definition: JsonObject): string | undefined => {
    if (!defined.has(name)) return "it has neither a command nor a url";
    const lacksKey = remoteServerKey && definition.url && !definition.command && !definition[remoteServerKey];
    return lacksKey ? `it has a url and no "${remoteServerKey}"` : serverFault?.(definition);
  };
  return servers.map((server) => {
    const enabled = server.definition.enabled !== false && server.definition.disabled !== true;
    return { ...server, enabled, dropped: enabled ? faultOf(server.name, server.definition) : undefined };
  });
}
