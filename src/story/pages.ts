import { ELLIPSIS } from "./passage.js";
import { type Draft, linesOf, type StoryStep, stepOf, TEXTS } from "./step.js";

/** Cuts a story into pages, and tells each as fully as its room allows. A page does not change when the log grows past it. */

/** 1,000 entries get about 25,000 tokens. */
const CHARACTERS = { ofPage: 12_000, ofEntry: 76 };
/** A page ends before the first prompt after `usual` entries, and at the latest after `most`. */
export const PAGE_ENTRIES = { usual: 950, most: 1200 };
const LONGEST_PAGE = CHARACTERS.ofPage + PAGE_ENTRIES.most * CHARACTERS.ofEntry;
const LONGEST_LIST = 140;
const HALVINGS = 6;

export interface Page {
  from: number;
  to: number;
  steps: StoryStep[];
}

export const sizeOf = (steps: readonly StoryStep[]): number =>
  steps.flatMap(linesOf).reduce((sum, line) => sum + line.length + 1, 0);

/** Adds a step to the one before it, if one line can stand for both. A long run of reads is only counted. */
function merge(last: StoryStep, step: StoryStep): boolean {
  const isAlike = (["kind", "outcome", ...TEXTS] as const).every((key) => last[key] === step[key]);
  if (!isAlike || ["prompt", "handover", "pause"].includes(step.kind)) return false;
  const isNamed = `, ${last.text}, `.includes(`, ${step.text}, `);
  const hasRoom = last.text.length < LONGEST_LIST;
  if (!isNamed && step.kind !== "look" && !(step.kind === "edit" && hasRoom)) return false;
  if (!isNamed && hasRoom) last.text += `, ${step.text}`;
  last.count = (last.count ?? 1) + 1;
  return true;
}

export function stepsAt(drafts: readonly Draft[], roomShare: number): StoryStep[] {
  const steps: StoryStep[] = [];
  for (const step of drafts.map((draft) => stepOf(draft, roomShare))) {
    const last = steps.at(-1);
    const isLeftOut = step.kind === "remark" && step.text === ELLIPSIS;
    if (!isLeftOut && !(last && merge(last, step))) steps.push(step);
  }
  return steps;
}

function fitted(drafts: readonly Draft[], entries: number): StoryStep[] {
  // Some agents put several calls into one entry.
  const length = Math.max(entries, Math.min(drafts.length, PAGE_ENTRIES.usual));
  const room = CHARACTERS.ofPage + length * CHARACTERS.ofEntry;
  const fits = (roomShare: number): boolean => sizeOf(stepsAt(drafts, roomShare)) <= room;
  let roomShare = Number(fits(1));
  for (let halving = 1; halving <= HALVINGS && roomShare < 1; halving++)
    if (fits(roomShare + 2 ** -halving)) roomShare += 2 ** -halving;
  return stepsAt(drafts, roomShare);
}

/** The page that starts at entry `from`, and ends at `last` or before. */
export function pageFrom(all: readonly Draft[], from: number, last: number): Page {
  const drafts = all.filter(({ entry }) => entry >= from && entry < from + PAGE_ENTRIES.most);
  let size = 0;
  const next = drafts.find((draft) => {
    size += sizeOf([stepOf(draft, 0)]);
    const isLong =
      draft.kind === "prompt" && draft.entry >= from + PAGE_ENTRIES.usual && last >= from + PAGE_ENTRIES.most;
    return draft.entry > from && (isLong || size > LONGEST_PAGE);
  });
  const to = Math.min(last, (next?.entry ?? from + PAGE_ENTRIES.most) - 1);
  const onPage = drafts.filter(({ entry }) => entry <= to);
  return { from, to, steps: fitted(onPage, to - from + 1) };
}
