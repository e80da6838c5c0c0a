import type { Surroundings } from "../core/detector.js";
import type { Session } from "../core/session.js";
import { digest } from "../util/digest.js";

/**
 * The id of a session's first repaired copy. It follows from the original as it stands, so the copy can be found
 * without writing anything beside the original, and no longer counts once the original has gone on.
 */
export function copyIdOf({ id, bytes }: Session): string {
  const hex = ["a", "b", "c"].map((salt) => digest(`${salt} ${id} ${bytes}`)).join("");
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(12, 15)}-8${hex.slice(15, 18)}-${hex.slice(18, 30)}`;
}

export function isRescued(session: Session, { storeHas }: Surroundings): boolean {
  return storeHas(session, copyIdOf(session));
}
