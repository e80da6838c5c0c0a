import { basename } from "node:path";
import type { Coverage } from "../../core/coverage.js";
import { FileError } from "../../core/errors.js";
import type { Session } from "../../core/session.js";
import { VERSION } from "../../core/version.js";
import type { Write } from "../../io/write.js";
import { safeJson } from "../../privacy/gate.js";
import { readSession } from "../../sessions/read.js";
import { outlineOf } from "./event-outline.js";

export interface ExportSummary {
  events: number;
  /** What was taken out, in words for the user. */
  redactions: readonly string[];
}

const FORMAT = { format: "agent-doctor-session", format_version: 1 };
const BATCH_CHARACTERS = 2 ** 16;
const REDACTIONS = [
  "Prompts, answers, notices and tool output are replaced by their size.",
  "Tool arguments, shell commands, reasoning and error messages are left out.",
  "File paths are replaced by numbered names that keep the extension.",
  "Credentials in what remains are replaced by the name of their kind.",
];

/** The same path always gets the same name, so that repeated work on one file still shows. */
function pseudonyms(): (path: string) => string {
  const names = new Map<string, string>();
  return (path) => {
    const name = names.get(path) ?? `file-${names.size + 1}${/\.[a-z]{1,5}$/i.exec(path)?.[0] ?? ""}`;
    names.set(path, name);
    return name;
  };
}

function withoutFolders(coverage: Coverage): Coverage {
  const shorten = <Item extends { path: string }>(item: Item): Item => ({ ...item, path: basename(item.path) });
  return {
    ...coverage,
    corrupt_lines: coverage.corrupt_lines.map(shorten),
    unreadable: coverage.unreadable.map(shorten),
  };
}

/** The fields of an object as JSON, without its braces, for a document that is written in pieces. */
const fields = (data: object): string => safeJson(data).slice(1, -1);

/** One JSON document with an event on each line. */
export function writeSession(family: readonly Session[], write: Write): ExportSummary {
  const nameOf = pseudonyms();
  let events = 0;
  let batch = `{${fields({ ...FORMAT, generator: `agent-doctor ${VERSION}`, redactions: REDACTIONS })},"sessions":[`;
  for (const [index, session] of family.entries()) {
    const { id, runtime, parentId = null, helper = false } = session;
    batch += `${index === 0 ? "" : ","}\n{${fields({ id, runtime, parent_id: parentId, helper })},"events":[`;
    const first = events;
    let ending: object;
    try {
      const coverage = readSession(session, (event) => {
        const outline = outlineOf(event);
        if (Array.isArray(outline.paths)) outline.paths = outline.paths.map(nameOf);
        batch += `${events++ === first ? "" : ","}\n${safeJson(outline)}`;
        if (batch.length < BATCH_CHARACTERS) return;
        write(batch);
        batch = "";
      });
      ending = { coverage: withoutFolders(coverage) };
    } catch (error) {
      if (index === 0 || !(error instanceof FileError) || error.path !== session.path) throw error;
      ending = { coverage: null, unreadable: error.reason };
    }
    batch += `\n],${fields(ending)}}`;
  }
  write(`${batch}\n]}\n`);
  return { events, redactions: REDACTIONS };
}
