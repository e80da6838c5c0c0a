import { unescape as decodePercents } from "node:querystring";
import type { Action, Dialect, FileChange } from "../../core/event.js";
import { asArray, asObject, asString } from "../../core/json.js";
import { diffHunks, patchAction, wholeFile } from "../kit/changes.js";
import { mcpOrOther, readAction, shellAction } from "../kit/content.js";

/** Where a command runs, and in which language, unless it says so itself. */
export interface Shell {
  cwd?: string;
  dialect?: Dialect;
}

const SCRIPT_FLAG = /^(?:-l?c|-Command|\/c)$/i;
const ESCALATION_IN_CELL = /sandbox_permissions["']?: ?["']require_escalated/;

export function dialectOf(program: string): Dialect | undefined {
  const name = /(?:^|[/\\])(powershell|pwsh|cmd)(?:\.exe)?$/i.exec(program)?.[1]?.toLowerCase();
  return name === undefined ? undefined : name === "cmd" ? "cmd" : "powershell";
}

/** The script of `bash -lc <script>` with its shell, or else the words of the command. */
export function scriptOf(command: unknown): { script: string; program?: string } {
  if (typeof command === "string") return { script: command };
  const words = asArray(command).map((word) => asString(word) ?? "");
  const [program = ""] = words;
  const isScript = SCRIPT_FLAG.test(words.at(-2) ?? "") && (words.length === 3 || dialectOf(program) !== undefined);
  return isScript ? { script: words.at(-1) ?? "", program } : { script: words.join(" ") };
}

/** From the arguments of a call, or from a `CommandExecution` item, whose folder is a URL. */
export function commandAction(input: unknown, session: Shell): Action {
  const { cmd, command = cmd, workdir, cwd = workdir, shell } = asObject(input);
  const { script, program = asString(shell) } = scriptOf(command);
  if (/^\s*apply_?patch\b/.test(script)) return patchAction(script);
  const folder = asString(cwd);
  const path = folder?.startsWith("file://") ? decodePercents(folder.replace(/^file:\/\/(?:\/(?=\w:))?/, "")) : folder;
  return shellAction(script, path || session.cwd, program ? dialectOf(program) : session.dialect);
}

export function actionOf(tool: string, input: unknown, shell: Shell = {}): Action {
  const args = asObject(input);
  switch (tool) {
    case "exec_command":
    case "shell":
    case "shell_command":
    case "local_shell":
    case "container.exec":
      return commandAction(args, shell);
    case "apply_patch":
      return patchAction(args.input ?? input);
    case "read_file":
    case "view_image":
      return readAction(args.path ?? args.file_path);
    case "grep_files":
    case "list_dir":
    case "web_search":
    case "tool_search":
      return { type: "search" };
    case "exec":
    case "js_repl":
      return { type: "cell" };
    case "write_stdin":
    case "wait":
    case "wait_agent":
    case "list_agents":
      return { type: "wait" };
    case "spawn_agent":
      return { type: "delegate", role: asString(args.agent_type), task: asString(args.task_name) };
    case "request_user_input":
      return { type: "ask" };
    default:
      return mcpOrOther(tool);
  }
}

/** Whether a call, or a cell's code, asks to run outside the sandbox. */
export function escalates(input: unknown): true | undefined {
  const { sandbox_permissions, with_escalated_permissions } = asObject(input);
  const asks = sandbox_permissions === "require_escalated" || with_escalated_permissions === true;
  return asks || ESCALATION_IN_CELL.test(asString(input) ?? "") || undefined;
}

/** The `changes` of a `FileChange` item. */
export function changesIn(byPath: unknown): FileChange[] {
  return Object.entries(asObject(byPath)).map(([path, detail]): FileChange => {
    const { type, content, unified_diff, move_path } = asObject(detail);
    if (type === "add") return wholeFile(path, content);
    if (type === "delete") return { path, change: "delete", hunks: [{ removed: asString(content) ?? "", added: "" }] };
    const movedTo = asString(move_path);
    const hunks = diffHunks(asString(unified_diff) ?? "");
    return { path: movedTo ?? path, change: "modify", hunks, movedFrom: movedTo && path };
  });
}
