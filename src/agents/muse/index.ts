import type { Agent } from "../../core/agent.js";
import { ownerOfLease } from "../../io/flock.js";
import { reading } from "./read.js";
import { children, leasePath, list, NAME, recognize, roots } from "./store.js";

export const muse: Agent = {
  name: NAME,
  title: "Muse Code",
  aliases: ["muse-code"],
  store: {
    sideFiles: /[/\\](?:\.session\.lock$|\.msp-view-)/,
    roots,
    list,
    recognize,
    childFinder: () => children,
    leasePath,
    owner: (session) => ownerOfLease(leasePath(session)),
  },
  ...reading,
  resume: (session) => ["muse", "resume", session.id],
  install: async () => (await import("./install.js")).install,
};
