import type { Agent } from "../../core/agent.js";
import { ownerOfLease } from "../../io/flock.js";
import { RECORDS, read } from "./read.js";
import { children, leasePath, list, NAME, recognize, roots } from "./store.js";

export const codex: Agent = {
  name: NAME,
  title: "Codex",
  aliases: [],
  store: {
    sideFiles: /[/\\](?:history|session_index)\.jsonl$/,
    roots,
    list,
    recognize,
    childFinder: () => children,
    leasePath,
    owner: (session) => ownerOfLease(leasePath(session)),
  },
  records: RECORDS,
  open: (session, sink) => ({ advance() {}, finish: () => read(session, sink) }),
  resume: (session) => ["codex", "resume", session.id],
  install: async () => (await import("./install.js")).install,
};
