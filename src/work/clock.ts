import type { EventOf } from "../core/event.js";
import { MINUTE_MS } from "../util/format.js";

/** Working time: the time that passes in a session, less the user's breaks. */

/** A user who takes longer than this to answer was away. */
const LONGEST_REPLY_MS = 15 * MINUTE_MS;
/** Nobody sits through more of one wait than this. */
const LONGEST_WAIT_MS = 30 * MINUTE_MS;

export const workingPartOf = (waitMs: number): number => Math.min(waitMs, LONGEST_WAIT_MS);

export interface Clock {
  workedMs: number;
  lastTime?: number;
}

/** A fold's handler for `entry`. */
export function tick({ clock }: { clock: Clock }, { at: { time }, label }: EventOf<"entry">): void {
  if (time === null) return;
  const gap = Math.max(0, time - (clock.lastTime ?? time));
  clock.lastTime = Math.max(time, clock.lastTime ?? time);
  clock.workedMs += label === "USER_INPUT" && gap > LONGEST_REPLY_MS ? 0 : workingPartOf(gap);
}
