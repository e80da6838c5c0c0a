import type { Agent } from "../../core/agent.js";
import { ownerOfLease } from "../../io/flock.js";
import { read } from "./read.js";
import { children, leasePath, list, NAME, recognize, roots } from "./store.js";

export const muse: Agent = {
  name: NAME,
  title: "Muse Code",
  aliases: ["muse-code"],
  sideFiles: /[/\\](?:\.session\.lock$|\.msp-view-)/,
  roots,
  list,
  recognize,
  children,
  open: (session, sink) => ({ advance() {}, finish: () => read(session, sink) }),
  leasePath,
  owner: (session) => ownerOfLease(leasePath(session)),
  resumeCommand: (session) => ["muse", "resume", session.id],
  install: async () => (await import("./install.js")).install,
};
