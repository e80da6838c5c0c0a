import type { Agent } from "../../core/agent.js";
import type { Session } from "../../core/session.js";
import { measureFiles } from "../../io/files.js";
import { type RunMarks, runsIn } from "./runs.js";
import { type WholeFormat, wholeReading } from "./whole-reader.js";

/** What an agent prints when it runs unattended. */
export interface HeadlessFormat extends WholeFormat {
  marks: RunMarks;
  /** The children whose records are in the same output. */
  children?(parent: Session): Session[];
}

/** An agent that also reads the saved output of its headless runs. */
export function withHeadless(agent: Agent, format: HeadlessFormat): Agent {
  const { store } = agent;
  const reading = wholeReading(format);
  return {
    ...agent,
    store: {
      ...store,
      runsIn(path, toTheEnd) {
        const files = [path];
        const shared = {
          runtime: agent.name,
          ref: path,
          path,
          files,
          bucket: "",
          headless: true,
          ...measureFiles(files),
        };
        const runs = runsIn(path, format.marks, toTheEnd);
        return runs.map((run) => ({ ...shared, id: run.id, run: runs.length > 1 ? run : undefined }));
      },
      childFinder(env) {
        const find = store.childFinder(env);
        return (parent) => (parent.headless ? (format.children?.(parent) ?? []) : find(parent));
      },
      // Saved output is of a run that is over, unless the agent shows otherwise.
      owner(session, env) {
        const owner = store.owner(session, env);
        return session.headless && owner === "unknown" ? "none" : owner;
      },
    },
    open: (session, sink, options) => (session.headless ? reading : agent).open(session, sink, options),
  };
}
