import type { Agent } from "../../core/agent.js";
import { likelyOwners, lockAmong, type OwnersOf, ownerAmong } from "../kit/process-owner.js";
import { reading } from "./read.js";
import { children, list, NAME, recognize, roots, workspaceOf } from "./store.js";

const ownersOf: OwnersOf = (session) => likelyOwners("gemini", session, workspaceOf);

export const geminiCli: Agent = {
  name: NAME,
  title: "Gemini CLI",
  instructions: "GEMINI.md",
  aliases: ["gemini"],
  store: {
    otherLogs: /[/\\]chats[/\\](?:session-|[\w-]{36}[/\\])[^/\\]{1,200}\.json$/,
    roots,
    list,
    recognize,
    childFinder: () => children,
    owner: ownerAmong(ownersOf),
    guessesOwner: true,
  },
  ...reading,
  resume: (session) => ["gemini", "--resume", session.id],
  currentSession: { variable: "GEMINI_SESSION_ID", holds: "id" },
  lock: lockAmong(ownersOf),
  resumesInWorkspace: true,
  install: async () => (await import("./install.js")).install,
  sealing: async () => (await import("./sealing.js")).sealing,
};
