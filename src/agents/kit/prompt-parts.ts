import type { PromptPart } from "../../core/event.js";
import { mcpOrOther } from "./actions.js";

/** A tool's definition, or its bare name where it is deferred, as a part of its MCP server or of the agent's own tools. */
export function toolPart(tool: string, length: number): PromptPart {
  const action = mcpOrOther(tool);
  return action.type === "mcp"
    ? { kind: "mcp", name: action.server, length, tools: 1 }
    : { kind: "tools", name: "built-in", length };
}

/** A listing in which each skill starts a line as `- name: description`. Any other line is part of the skill above. */
export function skillParts(listing: string): PromptPart[] {
  return listing
    .split(/^(?=- )/m)
    .map((item) => ({ kind: "skills", name: /^- (\S{1,200}?):?(?:\s|$)/.exec(item)?.[1] ?? "", length: item.length }));
}
