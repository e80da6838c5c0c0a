import { unescape as decodePercents } from "node:querystring";
import type { Action, Dialect, FileChange } from "../../core/event.js";
import { asArray, asObject, asString } from "../../core/json.js";
import { delegateAction, readAction, shellAction, toolTable } from "../kit/actions.js";
import { diffHunks, patchAction, wholeFile } from "../kit/changes.js";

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

const actionByName = toolTable<Shell>({
  "exec_command shell shell_command local_shell container.exec": commandAction,
  apply_patch: ({ input }) => patchAction(input),
  "read_file view_image": (input) => readAction(input.path ?? input.file_path),
  spawn_agent: (input) => delegateAction(input.agent_type, input.task_name),
  "grep_files list_dir web_search tool_search": "search",
  "exec js_repl": "cell",
  "write_stdin wait sleep wait_agent list_agents": "wait",
  request_user_input: "ask",
});

/** A custom tool's input is bare text. */
export function actionOf(tool: string, input: unknown, shell: Shell = {}): Action {
  return actionByName(tool, typeof input === "string" ? { input } : asObject(input), shell);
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
