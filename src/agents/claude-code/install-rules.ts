/** What Claude Code 2.1.358 accepts in its files. test/check-real-clis.test.js holds these rules to the real program. */
import type { Objection, Settings } from "../../core/install.js";
import { asArray, asObject, type JsonObject } from "../../core/json.js";
import { wordList } from "../../util/words.js";
import {
  byType,
  each,
  either,
  flag,
  listOf,
  number,
  oneOf,
  table,
  tableOf,
  text,
  texts,
  wholeNumber,
} from "../kit/shape.js";
import { GUARD_HOOKS, hookRules } from "./install-hooks.js";

const commandSetting = table({ type: oneOf("command"), command: text, padding: number }, ["type", "command"]);

/** The keys whose wrong value voids the file. For the others it falls back to the default. */
const SETTINGS = table({
  ...each(
    `apiKeyHelper customHeadersHelper proxyAuthHelper awsCredentialExport awsAuthRefresh gcpAuthRefresh processWrapper
    model prUrlTemplate otelHeadersHelper outputStyle language advisorModel agent minimumVersion plansDirectory
    timeZone timeFormat autoMemoryDirectory`,
    text,
  ),
  ...each(
    `respectGitignore includeCoAuthoredBy includeGitInstructions enforceAvailableModels enableAllProjectMcpServers
    disableClaudeAiConnectors disableBundledSkills disableAllHooks disableAgentView disableRemoteControl
    disableWorkflows enableWorkflows disableSkillShellExecution respondToBashCommands allowManagedHooksOnly
    allowManagedPermissionRulesOnly allowManagedMcpServersOnly skipWebFetchPreflight spinnerTipsEnabled
    syntaxHighlightingDisabled terminalTitleFromRename alwaysThinkingEnabled fastMode fastModePerSessionOptIn
    promptSuggestionEnabled showClearContextOnPlanAccept channelsEnabled prefersReducedMotion autoMemoryEnabled
    autoDreamEnabled showThinkingSummaries skipDangerousModePermissionPrompt verbose autoCompactEnabled
    autoScrollEnabled fileCheckpointingEnabled showTurnDuration showMessageTimestamps terminalProgressBarEnabled
    todoFeatureEnabled remoteControlAtStartup skipAutoPermissionPrompt useAutoModeDuringPlan voiceEnabled`,
    flag,
  ),
  ...each(
    `fallbackModel availableModels enabledMcpjsonServers disabledMcpjsonServers allowedHttpHookUrls
    httpHookAllowedEnvVars companyAnnouncements claudeMdExcludes`,
    texts,
  ),
  ...each("env skillOverrides spinnerVerbs pluginConfigs remote voice autoMode", table()),
  ...each("feedbackSurveyRate skillListingMaxDescChars skillListingBudgetFraction", number),
  ...each("statusLine fileSuggestion", commandSetting),
  cleanupPeriodDays: wholeNumber(1),
  autoUpdatesChannel: oneOf("latest stable rc"),
  defaultShell: oneOf("bash powershell"),
  tui: oneOf("default fullscreen"),
  disableAutoMode: oneOf("disable"),
  modelOverrides: tableOf(text),
  enabledPlugins: tableOf(either(flag, texts, table())),
  attribution: either(table(each("commit pr", text)), flag),
  worktree: table({ ...each("symlinkDirectories sparsePaths", texts), baseRef: oneOf("fresh head") }),
  permissions: table({
    ...each("allow deny ask", listOf()),
    ...each("disableBypassPermissionsMode disableAutoMode", oneOf("disable")),
    defaultMode: oneOf("default manual acceptEdits plan auto dontAsk bypassPermissions"),
    additionalDirectories: texts,
  }),
  sandbox: table({
    ...each(
      "enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands enableWeakerNestedSandbox",
      flag,
    ),
    excludedCommands: texts,
    network: table({
      ...each("allowedDomains deniedDomains allowUnixSockets", texts),
      ...each("allowLocalBinding allowAllUnixSockets", flag),
      ...each("httpProxyPort socksProxyPort", number),
    }),
    filesystem: table(each("allowWrite denyWrite allowRead denyRead", texts)),
  }),
});

function argumentFault(tool: string, argument: string): string | undefined {
  if (argument === "" || argument === ":*") return "has nothing in its parentheses";
  if (tool.startsWith("mcp__")) return "gives a pattern to an MCP tool, which takes none";
  if (tool === "WebFetch" && !argument.startsWith("domain:") && argument !== "*")
    return "must read WebFetch(domain:host)";
  if (tool === "WebSearch" && argument !== "*" && /[*?]/.test(argument)) return "gives WebSearch a wildcard";
  return /^(?:Read|Edit|Write|Glob)$/.test(tool) && argument.includes(":*")
    ? "uses :*, which is only for commands; a path takes * or **"
    : undefined;
}

function ruleFault(rule: unknown, list: string): string | undefined {
  if (typeof rule !== "string" || rule.trim() === "") return "is not a rule";
  const open = rule.indexOf("(");
  if (open < 0 ? rule.includes(")") : !rule.endsWith(")")) return "must read Tool or Tool(pattern)";
  const tool = open < 0 ? rule : rule.slice(0, open);
  if (/^[a-z]/.test(tool) && !tool.includes("_")) return "must start with a tool's name, with its capital letter";
  if (list === "allow" && tool.includes("*") && !/^mcp__[^*]+__/.test(tool)) return "has a wildcard for the tool";
  return open < 0 ? undefined : argumentFault(tool, rule.slice(open + 1, -1));
}

function skippedRules({ permissions }: JsonObject): Objection[] {
  return wordList("allow deny ask").flatMap((list) =>
    asArray(asObject(permissions)[list]).flatMap((rule, index): Objection[] => {
      const fault = ruleFault(rule, list);
      return fault
        ? [{ effect: "dropped", cause: `rule ${index + 1} of permissions.${list} is skipped: it ${fault}` }]
        : [];
    }),
  );
}

function misplaced(data: JsonObject, keys: readonly string[], remedy: string): Objection[] {
  return keys
    .filter((key) => Object.keys(Object(data[key])).length > 0)
    .map((key) => ({ effect: "dropped", cause: `${key} is ignored in this place`, remedy }));
}

function validateSettings(data: JsonObject): Objection[] {
  const voiding = [
    ...SETTINGS(data, ""),
    ...table(GUARD_HOOKS)(asObject(data.hooks), "hooks"),
    ...Object.keys(GUARD_HOOKS).flatMap((event) =>
      asArray(data[event]).length > 0 ? `${event} belongs in "hooks"` : [],
    ),
  ];
  const hooksForm = Object.keys(Object(data.hooks)).length === 0 ? [] : table()(data.hooks, "hooks");
  return [
    ...voiding.map((cause): Objection => ({ effect: "voided", cause })),
    ...hooksForm.map((cause): Objection => ({ effect: "dropped", cause: `no hook is loaded: ${cause}` })),
    ...skippedRules(data),
    ...misplaced(data, ["mcpServers"], "Move each server to ~/.claude.json or .mcp.json, with `claude mcp add`."),
    ...misplaced(data, hookRules.events, 'Move it into "hooks".'),
    ...misplaced(data, wordList("allow deny ask defaultMode"), 'Move it into "permissions".'),
  ];
}

export function validate({ data, hooks, agentOwned, serverKeys }: Settings): Objection[] {
  if (hooks) return validateSettings(data);
  if (!serverKeys) return [];
  if (agentOwned) return misplaced(data, ["hooks", "permissions"], "Move it to ~/.claude/settings.json.");
  if (Object.keys(data).length === 0) return [];
  return table({ mcpServers: table() }, ["mcpServers"])(data, "").map((cause) => ({ effect: "voided", cause }));
}

const SERVER_FIELDS = { ...each("command url", text), args: texts, ...each("env headers", tableOf(text)) };
const LOCAL_SERVER = table(SERVER_FIELDS, ["command"]);
const SERVER = byType({
  stdio: LOCAL_SERVER,
  ...each("http streamable-http sse ws", table(SERVER_FIELDS, ["url"])),
  ...each("sdk sse-ide ws-ide claudeai-proxy", table()),
});

export function serverFault(definition: JsonObject): string | undefined {
  return (definition.type === undefined ? LOCAL_SERVER : SERVER)(definition, "")[0];
}
