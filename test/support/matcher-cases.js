/**
 * For each agent and event, matchers that fire in a session that starts and runs `git status`, and matchers that can
 * never fire. `elsewhere` has those that do not fire there, and may fire for another tool or trigger.
 */
const RULES = ["Bash(git commit:*)", "Bash(git:*)|Bash(npm:*)", "Bash(*)", "Bash(git *)", "Bash:git", "Bash git.*"];
const NEVER = [...RULES, "BASH", "Shell", "*Bash", "*.ts", "\\.py$", 'tool == "Bash"'];
const FIRES = [
  "*",
  "Bash",
  "Edit|Bash",
  "Bash(.*)",
  "Bash()",
  "Bash(x)?",
  "Bas.",
  "Bash*",
  "Bash:*",
  "^Bash$",
  "^(Bash|x)$",
];
const LONGER_NAMES = [
  "write(_file|_text_file)",
  "write(_file)?$",
  "read(_file|_dir)",
  "edit(_file)",
  "write(.+)",
  "Write(File)",
];
const ELSEWHERE = [
  ...LONGER_NAMES,
  "Edit|Bash(git:*)",
  "FutureTool",
  "mcp__a__b",
  "mcp__a__.*",
  "mcp__a__(b|c)",
  ".*write.*",
];
const OF_OTHERS = ["bash", "^bash$", "^(bash|shell)$", "shell", "exec_command", "run_shell_command", "mcp__github"];
const STARTS = { fires: ["startup", "startup|resume", "start.*"], never: ["Startup", "Bash"], elsewhere: ["fork"] };

export const MATCHER_CASES = [
  {
    agent: "claude-code",
    event: "PreToolUse",
    fires: [...FIRES, "Bash, Edit", "Bash | Edit", "(?!Read).*"],
    never: [
      ...NEVER,
      ...OF_OTHERS,
      "Bash Edit",
      "(?i)bash",
      "edit|write",
      "Read(.env)",
      "Edit(README.md)",
      "bash(git:*)",
      "mcp__my-fs",
      "Skill(deploy)",
      "apply_patch",
    ],
    elsewhere: [...ELSEWHERE, "Web(Fetch|Search)", "Task(Plan|Run)", "Notebook.*", "Edit ?"],
  },
  { agent: "claude-code", event: "SessionStart", ...STARTS },
  { agent: "claude-code", event: "Stop", fires: ["Bash", "("] },
  {
    agent: "codex",
    event: "PreToolUse",
    fires: [...FIRES, "(?i)bash"],
    never: [...NEVER, ...OF_OTHERS, "Bash | Edit", "(?!Read).*", "Read"],
    elsewhere: [...ELSEWHERE, "Write|Edit", "apply_patch"],
  },
  { agent: "codex", event: "SessionStart", ...STARTS },
  {
    agent: "gemini-cli",
    event: "BeforeTool",
    fires: ["*", "run_shell_command", "shell", "run_shell_command|Bash", "Edit|"],
    never: [...NEVER, "Bash", "Write|Edit", "run_shell_command(git)", "mcp__a__.*"],
    elsewhere: ["write_file|replace", "mcp_a_.*", "edit", "read_(file|many_files)"],
  },
  {
    agent: "gemini-cli",
    event: "SessionStart",
    fires: ["startup", "*"],
    never: ["Startup", "startup|resume", ".*"],
    elsewhere: ["resume"],
  },
  { agent: "gemini-cli", event: "BeforeAgent", fires: ["x"] },
].map((one) => ({ never: [], elsewhere: [], ...one }));

export const HOOK_FILES = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/hooks.json",
  "gemini-cli": ".gemini/settings.json",
};

export const groupsFor = (matchers, commandOf = () => "true") =>
  matchers.map((matcher, index) => ({ matcher, hooks: [{ type: "command", command: commandOf(index) }] }));
