import { dirname, join } from "node:path";
import type { Agent } from "../../core/agent.js";
import { listFolder } from "../../io/files.js";
import { ownerOfLease } from "../../io/flock.js";
import { reading } from "./read.js";
import { childFinder, leasePath, list, NAME, recognize, roots } from "./store.js";

export const muse: Agent = {
  name: NAME,
  title: "Muse Code",
  aliases: ["muse-code"],
  majorVersion: 1,
  store: {
    sideFiles: /[/\\](?:\.session\.lock$|\.msp-view-)/,
    roots,
    list,
    recognize,
    childFinder,
    leasePath,
    owner: (session) => ownerOfLease(leasePath(session)),
  },
  ...reading,
  resume: (session) => ["muse", "resume", session.id],
  currentSession: { variable: "MUSE_CURRENT_SESSION_LOG", holds: "path" },
  lock: {
    holdsPid: true,
    legacyFiles: ({ path }) =>
      listFolder(dirname(path)).flatMap(({ name }) => (/owner/i.test(name) ? join(dirname(path), name) : [])),
  },
  install: async () => (await import("./install.js")).install,
};
