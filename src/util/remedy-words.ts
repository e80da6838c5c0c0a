import { type Effect, HOOK, INSTALL, type Prescription } from "../core/remedy.js";
import { formatCount, plural } from "./format.js";

/** The words for a remedy that the terminal, Markdown and the report's page share. */

export const VERDICT_WORDS: Record<Effect["verdict"], string> = {
  worked: "worked",
  ineffective: "did not work",
  too_early: "too early to tell",
};

/** "9 in 120 turns, then 0 in 85" */
export function describeRates({ before, after }: Effect): string {
  const then = `${formatCount(after.times)} in`;
  return before.turns === 0
    ? `${then} ${plural(after.turns, "turn")} since, and no log from before`
    : `${formatCount(before.times)} in ${plural(before.turns, "turn")}, then ${then} ${formatCount(after.turns)}`;
}

/** What became of a remedy that is in place. */
export function describeEffect({ target }: Prescription, effect: Effect): string {
  const place = `${target === HOOK ? "Our hook has run" : `It has been in ${target}`} since ${effect.since.slice(0, 10)}`;
  const outcome = {
    worked: "it worked",
    ineffective: "the trouble came back in spite of it",
    too_early: "it is too early to tell whether it works",
  };
  return `${place}, and ${outcome[effect.verdict]}: ${describeRates(effect)}.`;
}

/** What to do with a remedy's text. */
export function instructionFor({ target }: Prescription, workspace?: string): string {
  if (target === INSTALL) return "Install:";
  if (target === HOOK) return "Have our hook tell the agent when it happens:";
  return `Add to ${workspace && !target.startsWith("~") ? `${workspace}/` : ""}${target}:`;
}
