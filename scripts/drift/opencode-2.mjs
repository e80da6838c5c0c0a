// How the shared recorder drives opencode 2, as changes to its driver for opencode 1.
import { execFileSync } from "node:child_process";

const ROOTS = "SELECT id FROM session_v2 WHERE parent_id IS NULL ORDER BY time_created";

export const driverAfter = (first, { INSTALL, WORKSPACE }) => ({
  ...first,
  command: () => [`${INSTALL}/node_modules/@opencode/cli-linux-x64/bin/opencode`],
  // The background service would outlive the recording.
  headless: (turn, session) => [...first.headless(turn, session), "--standalone"],
  tools: {
    shell: ({ command, seconds }) => ({ name: "shell", args: { command, timeout: seconds && seconds * 1000 } }),
    read: ({ file }) => ({ name: "read", args: { path: `${WORKSPACE}/${file}` } }),
    edit: ({ file, from, to }) => ({
      name: "edit",
      args: { path: `${WORKSPACE}/${file}`, oldString: from, newString: to },
    }),
    subagent: ({ task }) => ({
      name: "subagent",
      args: { description: "Delegated work", prompt: task, agent: "general" },
    }),
  },
  purpose: (body) => (body.tools?.length ? "script" : "aside"),
  logsUsage: () => true,
  sessions(home) {
    const database = `file:${home}/.local/share/opencode/opencode.db?mode=ro`;
    return execFileSync("sqlite3", ["-cmd", ".timeout 5000", database, ROOTS], { encoding: "utf8" }).trim().split("\n");
  },
});
