import type { Category } from "../core/detector.js";
import { DETECTORS } from "../detectors/registry.js";

const CATEGORIES = new Map(DETECTORS.flatMap(({ categories }) => Object.entries(categories)));

/** What a detector says of a category of finding. One that only a user's runbook has is taken to be about tools. */
export const categoryNamed = (name: string): Category => CATEGORIES.get(name) ?? { part: "tools" };

export const hasDetector = (name: string): boolean => CATEGORIES.has(name);
