import type { Action, FileChange } from "../../core/event.js";
import { asArray, asObject, asString } from "../../core/json.js";

const PATCH_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/;
const CHANGE_BY_HEADER: Record<string, FileChange["change"]> = { "Update File": "modify", "Delete File": "delete" };

/** The text of a message's content: a string, or a list of blocks of which some have `text`. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  let text = "";
  for (const block of asArray(content)) {
    const part = asString(asObject(block).text);
    if (part) text = text === "" ? part : `${text}\n${part}`;
  }
  return text;
}

/** The files that an `apply_patch` envelope changes. */
export function patchAction(patch: string): Action {
  const changes: Required<FileChange>[] = [];
  for (const line of patch.split("\n")) {
    const [, header, path] = (line.startsWith("*** ") && PATCH_HEADER.exec(line)) || [];
    const current = changes.at(-1);
    if (header && path)
      changes.push({ path: path.trim(), change: CHANGE_BY_HEADER[header] ?? "create", removed: "", added: "" });
    else if (current && line.startsWith("-")) current.removed += `${line.slice(1)}\n`;
    else if (current && line.startsWith("+")) current.added += `${line.slice(1)}\n`;
  }
  return { type: "edit", changes };
}

export function editAction(path: unknown, change: FileChange["change"], removed?: unknown, added?: unknown): Action {
  const changes =
    typeof path === "string" ? [{ path, change, removed: asString(removed), added: asString(added) }] : [];
  return { type: "edit", changes };
}

/** The action of a tool named `mcp__<server>__<tool>`; `other` for any other name. */
export function mcpOrOther(tool: string): Action {
  const server = tool.startsWith("mcp__") ? tool.split("__")[1] : undefined;
  return server ? { type: "mcp", server } : { type: "other" };
}

/** A working server may use such words of its own database, so they count only as a whole line. */
const LINK_LOST = /^[ \t]*(?:tool failed: )?(?:Error: )?(?:(?:connection|transport) closed|not connected)\.?$/im;
const SERVER_DOWN =
  /no such tool available|mcp error -3200[01]|(?:unknown|failed to (?:connect to|start)) mcp server|(?:\bmcp (?:server|client|transport|connection)|calling "tools\/call")[^\n]{0,80}(?:clos(?:ed|ing)|\bEOF|broken pipe|disconnected|unavailable|not (?:found|running|connected)|failed to (?:connect|start))/i;

/** Whether a failed MCP call shows a server that is gone, and not an error from one that works. */
export function showsServerDown(errorText: string): boolean {
  return errorText.length < 400 && (LINK_LOST.test(errorText) || SERVER_DOWN.test(errorText));
}
