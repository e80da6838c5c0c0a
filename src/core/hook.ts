import type { JsonObject } from "./json.js";

/** Starts all that our hook says, so that a reader can tell it from the words of other hooks. */
export const HOOK_PREFIX = "agent-doctor: ";

/** What has just happened, as a hook is told it. The log may not hold it yet. */
export type HookNews =
  | { kind: "result"; callId: string; tool: string; input: unknown; response: unknown; error?: string }
  | { kind: "stop"; answer: string };

/** What is an agent's own in the hook protocol that Claude Code and Codex share. */
export interface HookProtocol {
  /** The events that follow a tool call. */
  afterCall: readonly string[];
  /** On Windows the agent prefers Git Bash for a hook. Every agent may also use PowerShell. */
  bashOnWindows?: boolean;
  /** The id of the child that made the call, where the input names the log of its top-level session. */
  childIn?(input: JsonObject): string | undefined;
}
