import type { HookRules } from "../../core/install.js";
import { own } from "../../core/json.js";
import { wordList } from "../../util/words.js";
import { type MatcherRules, matcherFlaw, TRIGGERS } from "../kit/matchers.js";
import { winningValue } from "../kit/setup.js";
import { byType, each, flag, listOf, oneOf, satisfying, table, tableOf, text, texts } from "../kit/shape.js";

const EVENTS = wordList(`PreToolUse PostToolUse PostToolUseFailure PostToolBatch Notification UserPromptSubmit
  UserPromptExpansion SessionStart SessionEnd Stop StopFailure Interrupt SubagentStart SubagentStop PreCompact
  PostCompact PreModelSwitch PostModelSwitch PermissionRequest PermissionDenied Setup TeammateIdle TaskCreated
  TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged
  FileChanged DirectoryAdded MessageDisplay PreSkillShellCommand`);
const TOOL_EVENT = /ToolUse|^Permission/;

const common = {
  ...each("if statusMessage", text),
  once: flag,
  timeout: satisfying("a number above 0", (value) => typeof value === "number" && value > 0),
};
const asksModel = table({ ...common, ...each("prompt model", text) }, ["prompt"]);
const address = satisfying("a URL", (value) => typeof value === "string" && URL.canParse(value));
const handler = byType({
  command: table(
    { ...common, ...each("async asyncRewake", flag), command: text, args: texts, shell: oneOf("bash powershell") },
    ["command"],
  ),
  prompt: asksModel,
  agent: asksModel,
  http: table({ ...common, url: address, headers: tableOf(text), allowedEnvVars: texts }, ["url"]),
  mcp_tool: table({ ...common, ...each("server tool", text), input: table() }, ["server", "tool"]),
});

/** A hook that guards a call fails closed: if it is malformed, its whole file is ignored. */
export const GUARD_HOOKS = each(
  "PreToolUse PermissionRequest",
  listOf(table({ matcher: text, hooks: listOf(handler) }, ["hooks"])),
);

/** Plain names with | or commas between them are compared as a whole. */
const listIn = (matcher: string): string[] | undefined =>
  /^[\w|, -]+$/.test(matcher) ? matcher.split(/[|,]/).flatMap((name) => name.trim() || []) : undefined;

const TOOL_MATCHERS: MatcherRules = {
  names: wordList(`Bash PowerShell Read Edit MultiEdit Write NotebookEdit Glob Grep WebFetch WebSearch Agent Task Skill
    TodoWrite TaskCreate TaskUpdate TaskGet TaskList TaskOutput TaskStop BashOutput KillShell AskUserQuestion
    EnterPlanMode ExitPlanMode ToolSearch ReadMcpResourceTool`),
  tools: { shell: "Bash", edit: "Edit", write: "Write", read: "Read" },
  serverPrefix: "mcp__",
  forArguments: 'put the rule in the hook\'s "if", with one hook for each rule',
  listIn,
};

export const hookRules: HookRules = {
  events: EVENTS,
  complete: true,
  projectVariable: "CLAUDE_PROJECT_DIR",
  faultOf: (hook) => table({ matcher: text })(hook.group, "")[0] ?? handler(hook.handler, "")[0],
  matcherFault({ event, matcher }) {
    const names = own(TRIGGERS, event);
    return TOOL_EVENT.test(event)
      ? matcherFlaw(matcher, TOOL_MATCHERS)
      : names && matcherFlaw(matcher, { names, listIn });
  },
  stateOf({ file }, { settings }) {
    const managed = settings.filter(({ scope }) => scope === "managed");
    // A user can switch off every hook but the administrator's.
    const deciding = file.scope === "managed" ? managed : settings;
    const shutOut = file.scope !== "managed" && winningValue(managed, "allowManagedHooksOnly") === true;
    return { enabled: !shutOut && winningValue(deciding, "disableAllHooks") !== true };
  },
};
