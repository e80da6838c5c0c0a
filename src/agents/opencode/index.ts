import type { Agent } from "../../core/agent.js";
import { lockAmongProcesses, ownerAmongProcesses } from "../kit/process-owner.js";
import { guards } from "./guards.js";
import { reading } from "./read.js";
import { childFinder, list, NAME, roots, stampOf, workspaceOf } from "./store.js";

export const opencode: Agent = {
  name: NAME,
  title: "opencode",
  aliases: [],
  store: {
    roots,
    list,
    // No file holds one session.
    recognize: () => undefined,
    childFinder,
    stampOf,
    owner: (session) => ownerAmongProcesses("opencode", session, workspaceOf),
    guessesOwner: true,
  },
  ...reading,
  resume: (session) => ["opencode", "--session", session.id],
  lock: lockAmongProcesses("opencode", workspaceOf),
  guards,
  install: async () => (await import("./install.js")).install,
  sealing: async () => (await import("./sealing.js")).sealing,
};
