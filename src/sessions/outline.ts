import { sinkFor } from "../core/collector.js";
import type { Coverage } from "../core/coverage.js";
import { FileError } from "../core/errors.js";
import type { Session } from "../core/session.js";
import { type SessionOutline, sessionOutlineFold } from "./outline-fold.js";
import { readSession } from "./read.js";
import type { ChildFinder } from "./select.js";

function outlineOf(session: Session): SessionOutline & { coverage: Coverage } {
  const fold = sessionOutlineFold();
  const coverage = readSession(session, sinkFor([fold]), { conversationOnly: true });
  return { ...fold.finish(), coverage };
}

/** One log that cannot be read does not stop a look at its family. */
export function outlineIfReadable(session: Session): SessionOutline | undefined {
  try {
    return outlineOf(session);
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}

/** The direct children, with the helpers among them marked. The parent is read only if it has children. */
export function markedChildren(
  childrenOf: ChildFinder,
  parent: Session,
  outline?: Pick<SessionOutline, "helperIds">,
): Session[] {
  const children = childrenOf(parent);
  const helperIds = new Set(children.length > 0 ? (outline ?? outlineIfReadable(parent))?.helperIds : []);
  return children.map((child) => ({ ...child, helper: child.helper || helperIds.has(child.id) }));
}
