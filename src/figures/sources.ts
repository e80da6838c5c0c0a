import type { Source } from "../core/carried.js";
import { type Action, type Dialect, hunksOf, type PromptPart, type ToolCall, type ToolResult } from "../core/event.js";
import { filesNamedBy } from "../work/named-files.js";
import { commandSubject, shortName } from "../work/names.js";
import { HOME } from "../work/paths.js";
import { stepsOf } from "../work/shell/steps.js";

/** Names the sources of a session's prompts. */

/** Past this many in a session, further ones are counted together under their kind and tool. */
const MAX_SOURCES = 500;
const OTHERS = "(others)";
/** A shorter result counts under its tool, and not under its file or command. */
const NAMED_FROM_LENGTH = 1000;

const PRINTERS: ReadonlySet<string> = new Set(["cat", "sed", "nl", "head", "tail"]);
const PLAIN_PATH = /^[\w@./~-]{1,300}$/;

export interface Sources {
  list: Source[];
  indexes: Map<string, number>;
  /** For the system prompt and for the tool definitions, the present length of each source. */
  standing: Map<string, Map<number, number>>;
}

export const newSources = (): Sources => ({ list: [], indexes: new Map(), standing: new Map() });

export function indexOfSource(sources: Sources, source: Source): number {
  const { kind, standing } = source;
  const [name, tool] = [shortName(source.name), source.tool && shortName(source.tool)];
  const key = `${kind} ${standing} ${tool} ${name}`;
  const known = sources.indexes.get(key);
  if (known !== undefined) return known;
  if (sources.list.length >= MAX_SOURCES && name !== OTHERS) return indexOfSource(sources, { ...source, name: OTHERS });
  sources.indexes.set(key, sources.list.length);
  return sources.list.push({ kind, name, tool, standing }) - 1;
}

/** From the workspace where it lies within it, and else from the home folder. */
export function nameOfPath(path: string, workspace: string | undefined): string {
  const isInside = workspace !== undefined && path.startsWith(workspace) && /[/\\]/.test(path.charAt(workspace.length));
  return isInside ? path.slice(workspace.length + 1) : path.replace(HOME, "~");
}

/** The file that a command line prints, if it prints only one and does nothing else. */
function printedFile(command: string, dialect: Dialect | undefined): string | undefined {
  const steps = stepsOf(command, dialect);
  if (!steps.every(({ program }) => PRINTERS.has(program))) return undefined;
  const files = new Set(steps.flatMap(filesNamedBy).filter((word) => /[./]/.test(word)));
  const [file = ""] = files;
  return files.size === 1 && PLAIN_PATH.test(file) ? file : undefined;
}

export function lengthOfChanges(action: Action): number {
  return hunksOf(action).reduce((sum, hunk) => sum + hunk.removed.length + hunk.added.length, 0);
}

export function sourceOfResult({ name: tool, text }: ToolResult, { action }: ToolCall, workspace?: string): Source {
  if (text.length >= NAMED_FROM_LENGTH) {
    const path =
      action.type === "shell" ? printedFile(action.command, action.dialect) : action.type === "read" && action.path;
    if (path) return { kind: "file", name: nameOfPath(path, workspace), tool };
    if (action.type === "shell") return { kind: "command", name: commandSubject(action.command, action.dialect), tool };
  }
  return { kind: "result", name: tool, tool };
}

/** By the index of the source. All the skills of a listing are one source. */
export function lengthsBySource(sources: Sources, parts: readonly PromptPart[], standing?: true): Map<number, number> {
  const lengths = new Map<number, number>();
  for (const { kind, name, length } of parts) {
    const index = indexOfSource(sources, { kind, name: kind === "skills" ? "listing" : name, standing });
    lengths.set(index, (lengths.get(index) ?? 0) + length);
  }
  return lengths;
}

/** The sources whose length these parts change, each with its new length. One that is gone has 0. */
export function replaceStanding(sources: Sources, what: string, parts: readonly PromptPart[]): [number, number][] {
  const [before = new Map<number, number>(), now] = [sources.standing.get(what), lengthsBySource(sources, parts, true)];
  sources.standing.set(what, now);
  return [...new Set([...before.keys(), ...now.keys()])]
    .filter((index) => before.get(index) !== now.get(index))
    .map((index) => [index, now.get(index) ?? 0]);
}
