import type { Effect, Rate } from "../core/remedy.js";

/** If three troubles were expected, seeing none by chance has a probability of 5%. */
const EXPECTED_TO_TELL = 3;
const LEAST_TURNS = 10;
/** A remedy for friction has worked if no more than this share of the trouble is left. */
const TOLERATED_SHARE = 0.25;

/** One harm after its remedy is one too many. */
export function verdictOn(before: Rate, after: Rate, isHarm: boolean): Effect["verdict"] {
  const expected = before.turns === 0 ? 0 : (before.times / before.turns) * after.turns;
  const isEnough = expected >= EXPECTED_TO_TELL && after.turns >= LEAST_TURNS;
  if (after.times === 0) return isEnough ? "worked" : "too_early";
  return !isHarm && isEnough && after.times <= TOLERATED_SHARE * expected ? "worked" : "ineffective";
}
