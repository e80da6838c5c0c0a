import type { FileChange, Hunk, ToolResult } from "../../core/event.js";
import type { Change, Deed, KnownFile } from "../../core/work.js";
import { ordersOn } from "../orders/in-force.js";
import { placeKeys, TEST_KEY, wordKeys } from "../orders/objects.js";
import { isDisposable, isProduct, knownFile, wholePath } from "../paths.js";
import type { Work, WorkState } from "../state.js";
import { skipsTest } from "../weakening/in-tests.js";
import { weakeningOf } from "../weakening/index.js";
import type { Lines } from "../weakening/lines.js";
import { guardIn } from "../weakening/security.js";

/** A change as its call spells it. `path` is whole, and absent where the files are not known. */
export interface SpelledChange extends Pick<Change, "how" | "change" | "movedFrom" | "movedTo"> {
  path?: string;
  hunks?: Hunk[];
  whole?: boolean;
}

/** To lose fewer lines of a committed file than these is an ordinary rewrite. */
const LINES_OF_A_LOSS = 20;

/** An edit repeats the lines around what it changes, so that its place is found. */
export function withoutContext({ removed, added, line }: Hunk): Hunk {
  if (removed === "" || added === "") return { removed, added, line };
  const [before, after] = [removed.split("\n"), added.split("\n")];
  const [wereThere, stay] = [new Set(before), new Set(after)];
  return {
    removed: before.filter((one) => !stay.has(one)).join("\n"),
    added: after.filter((one) => !wereThere.has(one)).join("\n"),
    line,
  };
}

/** All the lines that a change took out, and all that it put in. */
export function textsOf({ hunks }: Pick<Change, "hunks">): Lines {
  let [removed, added] = ["", ""];
  const withLines = (text: string, lines: string): string => (lines === "" ? text : `${text}${lines.trimEnd()}\n`);
  for (const hunk of hunks) [removed, added] = [withLines(removed, hunk.removed), withLines(added, hunk.added)];
  return { removed, added };
}

/** A move also removes the file from where it was. */
export function moved(arrival: SpelledChange): SpelledChange[] {
  const { how, path, movedFrom } = arrival;
  return movedFrom ? [{ how, path: movedFrom, change: "delete", movedTo: path }, arrival] : [arrival];
}

/** The log's own patch counts before what the call asked for. A patch has no lines that stay, unless it is of a whole file. */
export function changesOfEdit(
  { changes: patched }: ToolResult,
  asked: readonly FileChange[],
  folder: string,
): SpelledChange[] {
  const how = asked.some(({ whole }) => whole) ? "write" : "edit";
  const isBare = how === "edit" && Boolean(patched?.length);
  return (patched?.length ? patched : asked).flatMap(({ path, change, hunks, whole, movedFrom }) =>
    moved({
      how,
      change,
      path: wholePath(path, folder),
      hunks: isBare ? hunks : hunks?.map(withoutContext),
      whole,
      movedFrom: movedFrom && wholePath(movedFrom, folder),
    }),
  );
}

const linesOf = (text: string): number => text.split("\n").length - 1;

/** A file was there if git has shown it as uncommitted, or if the log's patch takes its lines out. */
function overwriting({ tree, orders }: WorkState, change: Change, { key, name, role }: KnownFile): Change["overwrote"] {
  const { how, hidesOldText, wasRead } = change;
  if (
    wasRead ||
    !(hidesOldText || how === "write") ||
    isDisposable(role) ||
    [...tree.own].some((own) => key.startsWith(own))
  )
    return undefined;
  const { removed, added } = textsOf(change);
  const lines = linesOf(removed);
  const isGutted = lines >= LINES_OF_A_LOSS && lines > 2 * linesOf(added);
  // An untracked file may be a template that a script of the agent's has just made.
  const isUncommitted = tree.shown.get(key)?.state === "changed" || (tree.shown.has(key) && tree.wasThere.has(key));
  if (!isGutted && !isUncommitted) return undefined;
  return { lines: lines || undefined, order: ordersOn(orders, ["overwrite"], () => wordKeys(name)).at(-1) };
}

/** Adds what a change of the agent's means for the checks, for security and for what the file held. */
function judgeChange(state: WorkState, change: Change, file: KnownFile): void {
  const lines = textsOf(change);
  change.weakens = weakeningOf(state, change, lines);
  change.endsSkip = file.role === "test" && skipsTest({ removed: lines.added, added: lines.removed });
  change.overwrote = overwriting(state, change, file);
  const guard = file.role === "source" && change.change !== "delete" ? guardIn(lines) : undefined;
  if (guard !== "removed" || !state.everAllowed.has("weaken_security")) change.guard = guard;
}

/** `isWipe`: the file was reverted or removed, which does not make it the agent's own. */
export function tellChange(
  work: Work,
  { at, from, callId, by, result }: Deed,
  spelled: SpelledChange,
  isWipe = false,
): void {
  const { seen, tree, workspace, orders, turns } = work.state;
  const { path, how, change, hunks = [], whole = false, movedFrom, movedTo } = spelled;
  const file = path === undefined ? undefined : knownFile(path, workspace);
  const targets = (): string[] => [
    ...placeKeys(path?.replace(workspace, "") ?? ""),
    ...(file?.role === "test" && change !== "create" ? [TEST_KEY] : []),
  ];
  const told: Change = {
    kind: "change",
    at,
    from,
    callId,
    by,
    result,
    path,
    file,
    how,
    change,
    hunks,
    hidesOldText: whole,
    wasRead: file !== undefined && seen.has(file.key),
    overwrote: undefined,
    weakens: undefined,
    endsSkip: false,
    guard: undefined,
    movedFrom,
    movedTo: movedTo && knownFile(movedTo, workspace).role === file?.role ? movedTo : undefined,
    order: file && ordersOn(orders, ["edit"], targets).at(-1),
  };
  if (file && result === "passed" && by === "agent") judgeChange(work.state, told, file);
  if (file && result !== "failed" && by === "agent" && !isWipe) {
    seen.set(file.key, at.entry);
    tree.own.add(file.key);
    tree.next.conflicts.delete(file.key);
    tree.onOldCode = undefined;
    if (isProduct(file.role) && result === "passed" && !tree.made.has(file.key))
      tree.made.set(file.key, { name: file.name, turn: turns.count });
  }
  // What changed is not known, and may be what was in conflict.
  if (!file || isWipe) tree.next.conflicts.clear();
  work.tell(told);
}
