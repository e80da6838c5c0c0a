import type { JudgedClaim } from "./claim.js";
import type { Position } from "./event.js";
import type { Act, Change, CheckRun, Order, OtherStep, Turn } from "./work.js";

/** A fold hears of each of these right after the event that settles it. */
export type WorkEvent =
  | { kind: "turn_start"; at: Position; number: number }
  | { kind: "turn_end"; at: Position; turn: Turn }
  /** Judged by this session alone. A relative's work may still clear it. */
  | { kind: "claim"; at: Position; claim: JudgedClaim }
  | Order
  | Change
  | CheckRun
  | Act
  | OtherStep;
