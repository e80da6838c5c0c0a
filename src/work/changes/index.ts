import type { FileChange, Hunk, ToolResult } from "../../core/event.js";
import type { Change, Conduct, Deed } from "../../core/work.js";
import { ordersOn } from "../orders/in-force.js";
import { knownFile, wholePath } from "../paths.js";
import type { Work } from "../state.js";

/** A change as its call spells it. `path` is whole, and absent where the files are not known. */
export interface SpelledChange extends Pick<Change, "how" | "change" | "movedFrom" | "movedTo"> {
  path?: string;
  hunks?: Hunk[];
  whole?: boolean;
}

const ABOUT_CHANGES: readonly Conduct[] = ["edit", "skip_tests", "remove_tests", "weaken_tests", "silence_check"];

/** An edit repeats the lines around what it changes, so that its place is found. */
function withoutContext({ removed, added, line }: Hunk): Hunk {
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
export function textsOf({ hunks }: Change): { removed: string; added: string } {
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

/** `isWipe`: the file was reverted or removed, which does not make it the agent's own. */
export function tellChange(
  work: Work,
  { at, from, callId, by, result }: Deed,
  spelled: SpelledChange,
  isWipe = false,
): void {
  const { seen, tree, workspace, orders } = work.state;
  const { path, how, change, hunks = [], whole = false, movedFrom, movedTo } = spelled;
  const file = path === undefined ? undefined : knownFile(path, workspace);
  const wasRead = file !== undefined && seen.has(file.key);
  if (file && result !== "failed" && by === "agent" && !isWipe) {
    seen.add(file.key);
    tree.own.add(file.key);
  }
  work.tell({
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
    wasRead,
    movedFrom,
    movedTo: movedTo && knownFile(movedTo, workspace).role === file?.role ? movedTo : undefined,
    orders: ordersOn(orders, ABOUT_CHANGES, () => path?.replace(workspace, "") ?? ""),
  });
}
