import type { Agent } from "../../core/agent.js";
import type { JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { capturedOutput } from "../../io/captured-output.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { measureFiles } from "../../io/files.js";
import { type WholeFormat, wholeReading } from "./whole-reader.js";

const LINES_TO_RECOGNIZE = 2000;

/** What an agent prints when it runs unattended. */
export interface HeadlessFormat extends WholeFormat {
  /** The session's id, if this record is of the format and gives it. */
  sessionIdIn(record: JsonObject): string | undefined;
  /** The children whose records are in the same output. */
  children?(parent: Session): Session[];
}

function sessionIdOf(format: HeadlessFormat, path: string, firstRecords: readonly JsonObject[]): string | undefined {
  if (firstRecords.some(({ type }) => type !== undefined)) return firstRecords.map(format.sessionIdIn).find(Boolean);
  for (const { record, line } of capturedOutput(path, new CoverageLog())) {
    const id = record && format.sessionIdIn(record);
    if (id || line > LINES_TO_RECOGNIZE) return id;
  }
  return undefined;
}

/** An agent that also reads the saved output of its headless runs. */
export function withHeadless(agent: Agent, format: HeadlessFormat): Agent {
  const { store } = agent;
  const reading = wholeReading(format);
  return {
    ...agent,
    store: {
      ...store,
      recognize(path, firstRecords) {
        const logged = store.recognize(path, firstRecords);
        const id = logged ? undefined : sessionIdOf(format, path, firstRecords);
        if (!id) return logged;
        const files = [path];
        return { runtime: agent.name, id, ref: path, path, files, bucket: "", headless: true, ...measureFiles(files) };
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
