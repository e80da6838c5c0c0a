// Makes Claude Code logs grow, as they do while a session runs.
import fs from "node:fs";
import { join } from "node:path";

/** A call adds about this much to a real log. */
export const TEN_KB = "a line of a command's output\n".repeat(350);

export function logsIn(home) {
  const projects = join(home, ".claude/projects");
  const names = fs.readdirSync(projects, { recursive: true }).filter((name) => /[\da-f-]{36}\.jsonl$/.test(name));
  return names.sort().map((name) => join(projects, name));
}

export function appendCall(log, id, command, content, is_error) {
  const records = [
    ["assistant", { id: `msg_${id}`, content: [{ type: "tool_use", id, name: "Bash", input: { command } }] }],
    ["user", { content: [{ type: "tool_result", tool_use_id: id, content, is_error }] }],
  ];
  for (const [type, message] of records)
    fs.appendFileSync(log, `${JSON.stringify({ type, message, uuid: `${type}-${id}`, timestamp: new Date() })}\n`);
}

/** The stores are shared with other rows, so what is appended to a log is taken off again. */
export function whileGrowing(logs, work) {
  const before = logs.map((log) => fs.statSync(log));
  try {
    work();
  } finally {
    logs.forEach((log, index) => {
      fs.truncateSync(log, before[index].size);
      fs.utimesSync(log, before[index].atime, before[index].mtime);
    });
  }
}
