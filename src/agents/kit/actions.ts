import type { Action, Dialect } from "../../core/event.js";
import { asString, type JsonObject } from "../../core/json.js";

type Row<Context> =
  "search" | "wait" | "ask" | "cell" | "answer" | "other" | ((input: JsonObject, context: Context) => Action);

/** The action of a tool named `mcp__<server>__<tool>`; `other` for any other name. */
export function mcpOrOther(tool: string): Action {
  const server = tool.startsWith("mcp__") ? tool.split("__")[1] : undefined;
  return server ? { type: "mcp", server } : { type: "other" };
}

/** What an agent's tools do. A row's key lists the names of tools that do the same, with spaces between. */
export function toolTable<Context = void>(
  rows: Record<string, Row<Context>>,
  unlisted = mcpOrOther,
): (tool: string, input: JsonObject, context: Context) => Action {
  const byName = new Map(
    Object.entries(rows).flatMap(([names, row]) => names.split(" ").map((name) => [name, row] as const)),
  );
  return (tool, input, context) => {
    const row = byName.get(tool);
    return row === undefined ? unlisted(tool) : typeof row === "string" ? { type: row } : row(input, context);
  };
}

export function shellAction(command: unknown, cwd?: unknown, dialect?: Dialect): Action {
  return { type: "shell", command: asString(command) ?? "", cwd: asString(cwd), dialect };
}

export const readAction = (path: unknown): Action => ({ type: "read", path: asString(path) ?? "" });

export function delegateAction(role: unknown, task?: unknown): Action {
  return { type: "delegate", role: asString(role), task: asString(task) };
}
