import type { Detector } from "../../core/detector.js";
import type { Event } from "../../core/event.js";
import { incidentKind } from "../../core/incident.js";
import { pointTo, type Span, spanOf, spanOver } from "../../core/place.js";
import { getOrAdd } from "../../util/collections.js";
import { shortName } from "../../work/names.js";

const MCP = incidentKind("mcp", {
  subject: ["tickets", "the server"],
  started: [false, "false if it failed at start-up"],
  failed_calls: [1, "calls that found it gone"],
  recovered: [false, "a later call to it worked"],
});

interface Server {
  parts: Span[];
  started: boolean;
  failedCalls: number;
  recovered: boolean;
}

type Servers = Map<string, Server>;

function fail(servers: Servers, name: string, shown: Event): Server {
  const server = getOrAdd(
    servers,
    name,
    (): Server => ({ parts: [], started: true, failedCalls: 0, recovered: false }),
  );
  server.parts.push(spanOf(shown.at, shown.at, pointTo(shown)));
  server.recovered = false;
  return server;
}

function recover(servers: Servers, name: string): void {
  const server = servers.get(name);
  if (server) server.recovered = true;
}

/** MCP servers that did not start, or that went away. */
export const mcpFailure: Detector<Servers> = {
  name: "mcp-failure",
  incidents: [MCP],
  categories: { mcp_failure: { part: "mcp" } },
  fold: {
    start: () => new Map(),
    on: {
      mcp_server(servers, event) {
        const { server, state } = event;
        if (state === "failed") fail(servers, server, event).started = false;
        else recover(servers, server);
      },
      tool_result(servers, result) {
        const { call, outcome } = result;
        if (call?.action.type !== "mcp") return;
        if (outcome === "server_down") fail(servers, call.action.server, result).failedCalls++;
        else if (outcome === "ok") recover(servers, call.action.server);
      },
    },
    finish: (servers) =>
      [...servers].map(([name, { parts, started, failedCalls, recovered }]) =>
        MCP.create({ subject: shortName(name), started, failed_calls: failedCalls, recovered }, spanOver(parts), {
          parts,
        }),
      ),
  },
};
