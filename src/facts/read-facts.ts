import type { FoldSettings } from "../core/detector.js";
import type { Facts } from "../core/facts.js";
import type { Session } from "../core/session.js";
import { ALL_FOLDS, finishFolds } from "./fold-facts.js";
import { type Bookmark, type Haste, readOn } from "./read-on.js";

export function readFacts(session: Session, settings: FoldSettings, bookmark?: Bookmark, haste?: Haste): Facts {
  const { states, coverage } = readOn(session, ALL_FOLDS, settings, bookmark, haste);
  return finishFolds(states, coverage);
}
