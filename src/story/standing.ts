import { sizeOf } from "./pages.js";
import { told } from "./passage.js";
import { type Draft, type StoryStep, stepOf } from "./step.js";

const STANDING_CHARACTERS = 6000;
/** The first and the latest request get this much of their room. */
const EASE_OF_A_REQUEST = 0.3;

function ruleOf({ entry, kind, time, standing }: Draft): StoryStep[] {
  return standing ? [{ entry, kind: kind === "orders" ? kind : "prompt", time, text: told(standing, 1) }] : [];
}

/**
 * What a reader of the page at `from` must know of the earlier ones. The first and the latest request are always there.
 * Then come instruction files, the user's orders, and any other prompt, which may hold an order in words that we do not
 * know. Of each sort the latest come first.
 */
export function standingBefore(all: readonly Draft[], from: number): { steps: StoryStep[]; omitted: number } {
  const earlier = all.filter(({ entry }) => entry < from).reverse();
  const prompts = earlier.filter(({ kind }) => kind === "prompt");
  const requests = new Set([...prompts.slice(0, 1), ...prompts.slice(-1)]);
  const others = earlier.filter((draft) => !requests.has(draft));
  const candidates = [
    ...others.filter(({ kind }) => kind === "orders").flatMap(ruleOf),
    ...others.filter(({ kind }) => kind !== "orders").flatMap(ruleOf),
    ...others.flatMap((draft) => (draft.kind === "prompt" && !draft.standing ? stepOf(draft, 0) : [])),
  ];
  const steps = [...requests].map((draft) => stepOf(draft, EASE_OF_A_REQUEST));
  const seen = new Set<string>();
  let [left, omitted] = [STANDING_CHARACTERS, 0];
  for (const step of candidates) {
    if (seen.has(step.text)) continue;
    seen.add(step.text);
    left -= sizeOf([step]);
    if (left >= 0) steps.push(step);
    else omitted++;
  }
  return { steps: steps.sort((a, b) => a.entry - b.entry), omitted };
}
