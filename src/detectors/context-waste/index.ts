import type { Detector } from "../../core/detector.js";
import type { Position } from "../../core/event.js";
import { spanOf, WHOLE_SESSION } from "../../core/place.js";
import { promptTokens } from "../../core/tokens.js";
import { type Growth, longContextIn, newGrowth, noteSize } from "./long-context.js";
import { endRun, newPolls, noteJob, noteResult, type Polls, pollingIn } from "./polling.js";
import { newUncached, noteCaching, type Uncached, uncachedIn } from "./uncached.js";
import {
  chargeListings,
  forgetListings,
  listingsIn,
  newOffers,
  noteCall,
  noteParts,
  noteUse,
  type OfferedContext,
} from "./unused.js";
import { KINDS, wasteOf } from "./workspace.js";

interface State {
  offers: OfferedContext;
  uncached: Uncached;
  growth: Growth;
  polls: Polls;
  /** The place of the latest request. A fork that went on has a later one than its original. */
  latest?: Position;
}

/** Tokens that a setting or a habit would have saved. */
export const contextWaste: Detector<State> = {
  name: "context-waste",
  incidents: KINDS,
  categories: { context_waste: { part: "model" } },
  fold: {
    start: () => ({ offers: newOffers(), uncached: newUncached(), growth: newGrowth(), polls: newPolls() }),
    on: {
      prompt_parts: ({ offers }, event) => noteParts(offers, event),
      compaction: ({ offers }) => forgetListings(offers),
      tool_call: ({ offers }, call) => noteCall(offers, call),
      instructions({ offers }, { source, name }) {
        if (source === "skill") noteUse(offers, true, name);
      },
      tool_result: ({ polls }, result) => noteResult(polls, result),
      job_start: ({ polls }, job) => noteJob(polls, job),
      user_input({ polls }) {
        endRun(polls);
        polls.recent = [];
      },
      model_attempt(state, attempt) {
        const { usage, sideWork, isSum, at } = attempt;
        if (!usage || sideWork || isSum || promptTokens(usage) === 0) return;
        const left = { ...usage };
        noteCaching(state.uncached, attempt, left);
        noteSize(state.growth, attempt, promptTokens(usage), left);
        chargeListings(state.offers, attempt, left);
        state.latest = at;
      },
    },
    finish: ({ offers, uncached, growth, polls, latest }) => [
      ...listingsIn(offers, latest ? spanOf(latest) : WHOLE_SESSION, growth.first),
      ...uncachedIn(uncached),
      ...longContextIn(growth),
      ...pollingIn(polls),
    ],
  },
  derive: (found, member, _, all) => (found.length > 0 ? wasteOf(member, all) : []),
};
