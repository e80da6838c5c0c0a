import type { Agent } from "../../core/agent.js";
import { lockAmong, ownerAmong } from "../kit/process-owner.js";
import { guards } from "./guards.js";
import { ownersOf } from "./owner.js";
import { reading } from "./read.js";
import { childFinder, list, recognize, roots, stampOf, stateDirOf } from "./store.js";
import { NAME } from "./stored.js";

export const opencode: Agent = {
  name: NAME,
  title: "opencode",
  aliases: [],
  majorVersion: 2,
  store: {
    roots,
    list,
    recognize,
    childFinder,
    stampOf,
    stateDirOf,
    owner: ownerAmong(ownersOf),
    guessesOwner: true,
  },
  ...reading,
  resume: (session) => ["opencode", "--session", session.id],
  currentSession: { variable: "OPENCODE_SESSION_ID", holds: "id" },
  lock: lockAmong(ownersOf),
  guards,
  install: async () => (await import("./install.js")).install,
  sealing: async () => (await import("./sealing.js")).sealing,
};
