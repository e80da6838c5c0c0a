import type { FoldSettings } from "../core/detector.js";
import type { Session } from "../core/session.js";
import { ALL_FOLDS, finishFolds } from "./fold-facts.js";
import type { FreshFacts } from "./packed-facts.js";
import { type Bookmark, type ReadOnOptions, readOn } from "./read-on.js";

export function readFacts(
  session: Session,
  settings: FoldSettings,
  bookmark?: Bookmark,
  options?: ReadOnOptions,
): FreshFacts {
  const { states, coverage } = readOn(session, ALL_FOLDS, settings, bookmark, options);
  return finishFolds(states, coverage);
}
