import type { Agent } from "../../core/agent.js";
import { likelyOwners, lockAmong, type OwnersOf, ownerAmong } from "../kit/process-owner.js";
import { reading } from "./read.js";
import { list, NAME, recognize, roots, workspaceOf } from "./store.js";

const ownersOf: OwnersOf = (session) => likelyOwners("pi", session, workspaceOf);

export const pi: Agent = {
  name: NAME,
  title: "pi",
  aliases: [],
  store: {
    roots,
    list,
    recognize,
    childFinder: () => () => [],
    owner: ownerAmong(ownersOf),
    guessesOwner: true,
  },
  ...reading,
  resume: (session) => ["pi", "--session", session.id],
  currentSession: { variable: "PI_SESSION_FILE", holds: "path" },
  lock: lockAmong(ownersOf),
  resumesInWorkspace: true,
  install: async () => (await import("./install.js")).install,
  sealing: async () => (await import("./sealing.js")).sealing,
};
