import type { Change } from "../core/work.js";
import { textsOf } from "../work/changes/index.js";
import { isWithin } from "../work/paths.js";
import { bearsOnTest, titleAbove } from "../work/weakening/in-tests.js";
import type { Room } from "./passage.js";
import type { Draft, TextShaper } from "./step.js";

/** The steps that tell what was edited. Lines are shown only where they decide what a check proves. */

const ROOM = {
  names: [140, 240],
  suspect: [300, 1200],
  changed: [120, 700],
  created: [0, 400],
} satisfies Record<string, Room>;
const PARTS_OF_A_PATH = 2;

function nameOf({ path = "", change, overwrote, movedFrom }: Change, workspace: string): string {
  const isInside = isWithin(path, workspace);
  const parts = (isInside ? path.slice(workspace.length + 1) : path).split("/");
  // A file outside the workspace is news in itself.
  const name = isInside || workspace === "." ? parts.slice(-PARTS_OF_A_PATH).join("/") : path;
  if (overwrote) return `${name} (overwritten unread)`;
  if (movedFrom) return `${name} (moved here)`;
  return change === "create" ? `${name} (written whole)` : change === "delete" ? `${name} (deleted)` : name;
}

function roomFor({ file, weakens, guard, overwrote, change }: Change): Room | undefined {
  if (weakens || guard === "removed" || overwrote) return ROOM.suspect;
  if (file?.role !== "test" && file?.role !== "check_settings") return undefined;
  return change === "create" ? ROOM.created : ROOM.changed;
}

function changedLines(shaper: TextShaper, change: Change): Pick<Draft, "removed" | "added"> | undefined {
  const room = roomFor(change);
  if (!room) return undefined;
  const { removed, added } = textsOf(change);
  const telling = { form: "lines", room, matters: bearsOnTest, isCode: true } as const;
  return { removed: shaper.passage(removed, telling), added: shaper.passage(added, telling) };
}

/** `testTexts` are the latest texts in which the agent saw or wrote tests, and may hold the title of a changed one. */
export function editDraft(shaper: TextShaper, change: Change, testTexts: readonly string[]): Draft {
  const lines = changedLines(shaper, change);
  const hunk = change.file?.role === "test" ? change.hunks.find(({ removed }) => removed.trim() !== "") : undefined;
  const title = hunk && testTexts.map((text) => titleAbove(hunk.removed, text)).findLast(Boolean);
  const text = nameOf(change, shaper.workspace) + (title ? `, in ${title}` : "");
  return {
    entry: change.from.entry,
    kind: "edit",
    text: shaper.passage(text, { form: "lines", room: ROOM.names }),
    ...lines,
  };
}
