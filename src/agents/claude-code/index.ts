import type { Agent } from "../../core/agent.js";
import { withHeadless } from "../kit/headless.js";
import { guards } from "./guards.js";
import { headless } from "./headless.js";
import { claimedIds, isRunning, owner, ownStatus, processRecords } from "./process.js";
import { inlineChildren, reading } from "./read.js";
import { CHILD_PREFIX, childLogFinder, latestFolderOf, list, NAME, recognize, roots } from "./store.js";
import { worktreeAt } from "./worktrees.js";

const withLogs: Agent = {
  name: NAME,
  title: "Claude Code",
  instructions: "CLAUDE.md",
  aliases: ["claude"],
  majorVersion: 2,
  store: {
    sideFiles: /[/\\](?:history\.jsonl|agent-[^/\\]+\.meta\.json|(?:mcp-logs-[^/\\]+|tool-results)[/\\][^/\\]+)$/,
    roots,
    list,
    listTopLevel: (env) => list(env, "", false),
    recognize,
    latestFolderOf,
    childFinder() {
      const childLogs = childLogFinder();
      return (parent) => [...childLogs(parent), ...inlineChildren(parent)];
    },
    owner,
    claimedIds,
    ownStatus,
  },
  ...reading,
  resume: (session) => ["claude", "--resume", session.id],
  hook: {
    bashOnWindows: true,
    afterCall: ["PostToolUse", "PostToolUseFailure"],
    childIn: ({ agent_id }) => (typeof agent_id === "string" ? CHILD_PREFIX + agent_id : undefined),
  },
  guards,
  currentSession: { variable: "CLAUDE_CODE_SESSION_ID", holds: "id" },
  history: async () => (await import("./history.js")).history,
  lock: {
    processHints: (session, env) =>
      processRecords(session, env).map((record) => ({
        pid: record.pid,
        source: record.path,
        running: isRunning(record),
        foreign: record.foreign,
      })),
  },
  resumesInWorkspace: true,
  worktreeAt,
  install: async () => (await import("./install.js")).install,
  sealing: async () => (await import("./sealing.js")).sealing,
};

export const claudeCode = withHeadless(withLogs, headless);
