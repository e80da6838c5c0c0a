import type { Agent } from "../../core/agent.js";
import { ownerOfLease } from "../../io/flock.js";
import { withHeadless } from "../kit/headless.js";
import { headless } from "./headless.js";
import { reading } from "./read.js";
import { childFinder, claimedIds, leasePath, list, NAME, recognize, roots } from "./store.js";
import { titles } from "./titles.js";

const withLogs: Agent = {
  name: NAME,
  title: "Codex",
  aliases: [],
  store: {
    titles,
    sideFiles: /[/\\](?:history|session_index)\.jsonl$/,
    roots,
    list,
    recognize,
    childFinder,
    leasePath,
    claimedIds,
    owner: (session) => ownerOfLease(leasePath(session)),
  },
  ...reading,
  resume: (session) => ["codex", "resume", session.id],
  hook: { afterCall: ["PostToolUse"] },
  install: async () => (await import("./install.js")).install,
};

export const codex = withHeadless(withLogs, headless);
