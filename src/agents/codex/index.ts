import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Agent } from "../../core/agent.js";
import { ownerOfLease } from "../../io/flock.js";
import { withHeadless } from "../kit/headless.js";
import { guards } from "./guards.js";
import { headless } from "./headless.js";
import { reading } from "./read.js";
import { childFinder, claimedIds, latestFolderOf, leasePath, list, NAME, recognize, roots } from "./store.js";
import { titles } from "./titles.js";
import { worktreeAt } from "./worktrees.js";

const LAST_MINOR_WITHOUT_LEASE = 98;

const withLogs: Agent = {
  name: NAME,
  title: "Codex",
  aliases: [],
  majorVersion: 0,
  store: {
    titles,
    sideFiles: /[/\\](?:history|session_index)\.jsonl$/,
    roots,
    list,
    recognize,
    latestFolderOf,
    childFinder,
    leasePath,
    claimedIds,
    owner: (session) => ownerOfLease(leasePath(session)),
  },
  ...reading,
  resume: (session) => ["codex", "resume", session.id],
  hook: { afterCall: ["PostToolUse"] },
  currentSession: { variable: "CODEX_THREAD_ID", holds: "id" },
  history: async () => (await import("./history.js")).history,
  lock: {
    isTaken: (session, version) => {
      const lease = leasePath(session);
      const minor = Number(/^0\.(\d+)/.exec(version ?? "0.0")?.[1] ?? Number.POSITIVE_INFINITY);
      return lease !== undefined && existsSync(dirname(lease)) && minor > LAST_MINOR_WITHOUT_LEASE;
    },
  },
  guards,
  worktreeAt,
  install: async () => (await import("./install.js")).install,
  sealing: async () => (await import("./sealing.js")).sealing,
};

export const codex = withHeadless(withLogs, headless);
