import type { Agent } from "../../core/agent.js";
import type { Session } from "../../core/session.js";
import { ownerOfLease } from "../../io/flock.js";

import { children } from "./background.js";
import { Layout } from "./layout.js";
import { reading } from "./read.js";
import { list, NAME, recognize, roots } from "./store.js";

const leasePath = (session: Session): string => new Layout(session.path).apiLog;

export const serf: Agent = {
  name: NAME,
  title: "serf/evener",
  aliases: ["evener"],
  store: {
    sideFiles: /(?:\.api\.jsonl|\.meta\.json|[/\\](?:jobs|delegates)\.jsonl|[/\\]mutations[/\\][^/\\]+\.json)$/,
    roots,
    list,
    recognize,
    childFinder: (env) => (parent) => children(parent, env),
    leasePath,
    owner: (session) => ownerOfLease(leasePath(session)),
  },
  ...reading,
  resume: (session) => [new Layout(session.path).era() ?? "evener", "--resume", session.id],
  install: async () => (await import("./install.js")).install,
};
