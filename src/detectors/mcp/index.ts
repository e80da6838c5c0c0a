import type { Position } from "../../core/event.js";
import type { Fold } from "../../core/fold.js";
import { type Incident, incident, spanOf } from "../../core/incident.js";
import { shortName } from "../../figures/subject.js";
import { groupIn } from "../kit/strongest.js";

interface Server {
  first: Position;
  last: Position;
  started: boolean;
  failedCalls: number;
  recovered: boolean;
}

/** MCP servers that did not start, or that went away. */
export function mcpFold(): Fold<Incident[]> {
  const servers = new Map<string, Server>();

  function fail(name: string, at: Position): Server {
    const server = groupIn(servers, name, () => ({
      first: at,
      last: at,
      started: true,
      failedCalls: 0,
      recovered: false,
    }));
    return Object.assign(server, { last: at, recovered: false });
  }

  function recover(name: string): void {
    const server = servers.get(name);
    if (server) server.recovered = true;
  }

  return {
    on: {
      mcp_server({ at, server, state }) {
        if (state === "failed") fail(server, at).started = false;
        else recover(server);
      },
      tool_result({ at, call, outcome }) {
        if (call?.action.type !== "mcp") return;
        if (outcome === "server_down") fail(call.action.server, at).failedCalls++;
        else if (outcome === "ok") recover(call.action.server);
      },
    },
    finish: () =>
      [...servers].map(([name, { first, last, started, failedCalls, recovered }]) =>
        incident(
          "mcp",
          { subject: shortName(name), started, failed_calls: failedCalls, recovered },
          spanOf(first, last),
        ),
      ),
  };
}
