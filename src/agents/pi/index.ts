import type { Agent } from "../../core/agent.js";
import { lockAmongProcesses, ownerAmongProcesses } from "../kit/process-owner.js";
import { reading } from "./read.js";
import { list, NAME, recognize, roots, workspaceOf } from "./store.js";

export const pi: Agent = {
  name: NAME,
  title: "pi",
  aliases: [],
  store: {
    roots,
    list,
    recognize,
    childFinder: () => () => [],
    owner: (session) => ownerAmongProcesses("pi", session, workspaceOf),
    guessesOwner: true,
  },
  ...reading,
  resume: (session) => ["pi", "--session", session.id],
  currentSession: { variable: "PI_SESSION_FILE", holds: "path" },
  lock: lockAmongProcesses("pi", workspaceOf),
  resumesInWorkspace: true,
  install: async () => (await import("./install.js")).install,
  sealing: async () => (await import("./sealing.js")).sealing,
};
