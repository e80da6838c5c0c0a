import { caught, FileError } from "../../core/errors.js";
import type { Event } from "../../core/event.js";
import { transcriptText } from "../../core/event.js";
import type { Session } from "../../core/session.js";
import { fileHolds } from "../../io/file-search.js";
import { readUntil } from "../../sessions/read.js";

export interface TextSearch {
  /** In a shell command that the agent ran. */
  command?: string;
  /** In a prompt, an answer, a call or a result. */
  text?: string;
}

const PLAIN_LOG = /\.jsonl(?:\.gz|\.zst)?$/;

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

const WHERE: Record<keyof TextSearch, (event: Event) => string[]> = {
  command: (event) => (event.kind === "tool_call" && event.action.type === "shell" ? [event.action.command] : []),
  text: (event) => (event.kind === "tool_call" ? stringsIn(event.input) : [transcriptText(event) ?? ""]),
};

/** False only if the log's bytes rule it out. JSON spells letters and digits as they are, so it looks for a word. */
function mayHold({ path, files }: Session, text: string): boolean {
  const [word] = (text.match(/\w+/g) ?? []).sort((a, b) => b.length - a.length);
  return !word || !PLAIN_LOG.test(path) || files.some((file) => PLAIN_LOG.test(file) && fileHolds(file, word));
}

/** The search ignores case. A log that cannot be read matches, so that the full reading reports the cause. */
export function matchesSearch(session: Session, search: TextSearch): boolean {
  let wanted = (["command", "text"] as const).flatMap((key) => {
    const text = search[key]?.toLowerCase();
    return text ? { text, textsOf: WHERE[key] } : [];
  });
  const foundAll = (event: Event): boolean => {
    wanted = wanted.filter(({ text, textsOf }) => !textsOf(event).some((one) => one.toLowerCase().includes(text)));
    return wanted.length === 0;
  };
  const matches = (): boolean => wanted.every(({ text }) => mayHold(session, text)) && readUntil(session, foundAll);
  return wanted.length === 0 || caught(FileError, matches) !== false;
}
