import type { Agent } from "../../core/agent.js";
import { ownerOfLease } from "../../io/flock.js";
import { read } from "./read.js";
import { children, leasePath, list, NAME, recognize, roots } from "./store.js";

export const codex: Agent = {
  name: NAME,
  title: "Codex",
  aliases: [],
  sideFiles: /[/\\](?:history|session_index)\.jsonl$/,
  roots,
  list,
  recognize,
  children,
  open: (session, sink) => ({ advance() {}, finish: () => read(session, sink) }),
  leasePath,
  owner: (session) => ownerOfLease(leasePath(session)),
  resumeCommand: (session) => ["codex", "resume", session.id],
  install: async () => (await import("./install.js")).install,
};
