import type { DeclaredHook, Flaw, HookRules, HookState, Setup } from "../../core/install.js";
import { asNumber, own, toJsonText } from "../../core/json.js";
import { sha256 } from "../../util/digest.js";
import { wordList } from "../../util/words.js";
import { type MatcherRules, matcherFlaw, TRIGGERS } from "../kit/matchers.js";
import { winningValue } from "../kit/setup.js";
import { byType, each, flag, listOf, table, text, wholeNumber } from "../kit/shape.js";

const EVENTS = `SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreCompact PostCompact
  SubagentStart SubagentStop Stop Interrupt PreModelRequest PostModelRequest`;
const WITHOUT_MATCHER = wordList("UserPromptSubmit Stop Interrupt");
const BRIEF_EVENTS = wordList("SessionEnd Interrupt");
const SECONDS = { usual: 600, brief: 1, briefAtMost: 3 };
const DEFAULT_CONTEXT_LIMIT = 2500;

const common = { timeout: wholeNumber(0), statusMessage: text };
const handler = byType({
  command: table({ ...common, ...each("command commandWindows", text), async: flag }, ["command"]),
  mcp_tool: table({ ...common, ...each("server tool", text) }, ["server", "tool"]),
  ...each("prompt agent", table()),
});

export const HOOKS = table(each(EVENTS, listOf(table({ matcher: text, hooks: listOf(handler) }))));

const labelOf = (event: string): string => event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
const matcherOf = ({ event, matcher }: DeclaredHook): string | undefined =>
  WITHOUT_MATCHER.includes(event) ? undefined : matcher;

/** Codex hashes a hook with its defaults filled in, as JSON with sorted keys. */
function hashOf(hook: DeclaredHook, platform: string): string {
  const { command, commandWindows, timeout, additionalContextLimit, onFailure, statusMessage } = hook.handler;
  const seconds = BRIEF_EVENTS.includes(hook.event)
    ? Math.min(asNumber(timeout) ?? SECONDS.brief, SECONDS.briefAtMost)
    : (asNumber(timeout) ?? SECONDS.usual);
  const normalized = {
    additionalContextLimit:
      additionalContextLimit === DEFAULT_CONTEXT_LIMIT ? undefined : asNumber(additionalContextLimit),
    async: hook.handler.async === true,
    command: String((platform === "win32" && commandWindows) || command),
    onFailure,
    statusMessage,
    timeout: Math.max(1, seconds),
    type: "command",
  };
  const identity = { event_name: labelOf(hook.event), hooks: [normalized], matcher: matcherOf(hook) };
  return `sha256:${sha256(toJsonText(identity))}`;
}

/** Approvals are kept in the user's config.toml, under the hook's file, event and position. */
function stateOf(hook: DeclaredHook, { settings, env }: Setup): HookState {
  const featureIsOn =
    (winningValue(settings, "features", "hooks") ?? winningValue(settings, "features", "codex_hooks")) !== false;
  if (hook.file.scope === "managed") return { enabled: featureIsOn, approval: "given" };
  const key = [hook.file.path, labelOf(hook.event), ...hook.position].join(":");
  const users = settings.filter(({ scope }) => scope === "user");
  const stored = (name: string): unknown => winningValue(users, "hooks", "state", key, name);
  const shutOut =
    winningValue(
      settings.filter(({ scope }) => scope === "managed"),
      "allow_managed_hooks_only",
    ) === true;
  const enabled = featureIsOn && !shutOut && stored("enabled") !== false;
  if (stored("trusted_hash") === undefined) return { enabled, approval: "missing" };
  // How a hook of another type is hashed is not known, so any approval of it is taken to hold.
  const holds = hook.handler.type !== "command" || stored("trusted_hash") === hashOf(hook, env.platform);
  return { enabled, approval: holds ? "given" : "changed" };
}

/** Rust's expressions have flags and stacked repeats, and cannot look around. */
function translate(matcher: string): string | Flaw {
  if (/\(\?<?[=!]/.test(matcher))
    return {
      cause: "its matcher looks ahead or behind, which Codex does not allow",
      remedy: "List the names, with | between them.",
    };
  return /\(\?[a-zA-Z-]|[*+?}][*+]|\\[pPAz]|\[\[:/.test(matcher) ? ".*" : matcher;
}

/** Plain names with | between them are compared as a whole. */
const SYNTAX = {
  translate,
  listIn: (matcher: string) => (/^[\w|]+$/.test(matcher) ? matcher.split("|").filter(Boolean) : undefined),
};
/** To a hook, every command is Bash, and a patch is also Edit and Write. */
const TOOL_MATCHERS: MatcherRules = {
  ...SYNTAX,
  names: wordList("Bash apply_patch Edit Write Agent spawn_agent update_plan view_image read_file"),
  tools: { shell: "Bash", edit: "apply_patch", write: "apply_patch", read: "Bash" },
  serverPrefix: "mcp__",
};

export const hookRules: HookRules = {
  events: wordList(EVENTS),
  complete: true,
  stateOf,
  howToApprove: "Start codex in a terminal and approve it there. `codex exec` skips it without a word.",
  faultOf(hook) {
    const { type, command } = hook.handler;
    if (type === "prompt" || type === "agent") return `Codex runs no ${type} hooks`;
    if (typeof command === "string" && command.trim() === "") return "its command is empty";
    return handler(hook.handler, "")[0];
  },
  matcherFault({ event, matcher }) {
    if (WITHOUT_MATCHER.includes(event)) return undefined;
    if (/ToolUse|^Permission/.test(event)) return matcherFlaw(matcher, TOOL_MATCHERS);
    const names = own(TRIGGERS, event);
    return matcherFlaw(matcher, names ? { ...SYNTAX, names } : { ...SYNTAX, names: [] });
  },
};
