import type { Flaw, HookRules } from "../../core/install.js";
import { own } from "../../core/json.js";
import { wordList } from "../../util/words.js";
import { type MatcherRules, matcherFlaw } from "../kit/matchers.js";
import { hookState } from "./install-switches.js";

const TOOL_MATCHERS: MatcherRules = {
  names:
    wordList(`run_shell_command replace write_file read_file read_many_files list_directory glob grep_search web_fetch
    google_web_search write_todos ask_user activate_skill invoke_agent enter_plan_mode exit_plan_mode`),
  tools: { shell: "run_shell_command", edit: "replace", write: "write_file", read: "read_file" },
  serverPrefix: "mcp_",
};
const TRIGGERS = {
  SessionStart: wordList("startup resume clear"),
  SessionEnd: wordList("exit clear logout prompt_input_exit other"),
  PreCompress: wordList("manual auto"),
};

/** The matcher of an event without a tool is no expression, and must equal the trigger. */
function triggerFlaw(matcher: string, triggers: readonly string[]): Flaw | undefined {
  if (["", "*", ...triggers].includes(matcher)) return undefined;
  const remedy = `Use one of ${triggers.join(", ")}, with a group for each, or remove the matcher.`;
  return { cause: "its matcher is compared as a whole with the event's trigger, and equals none", remedy };
}

export const hookRules: HookRules = {
  events: wordList(`BeforeTool AfterTool BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection Notification
    PreCompress SessionStart SessionEnd`),
  otherKeys: ["enabled", "disabled", "notifications"],
  stateOf: hookState,
  matcherFault({ event, matcher }) {
    if (event === "BeforeTool" || event === "AfterTool") return matcherFlaw(matcher.trim(), TOOL_MATCHERS);
    const triggers = own(TRIGGERS, event);
    return triggers && triggerFlaw(matcher.trim(), triggers);
  },
};
