import type { Unreadable } from "../../core/session.js";
import type { Diagnosis } from "./run.js";

/** Logs, folders and runbooks, and then the files beside a log. */
export const allUnreadable = ({ unreadable, unreadable_side_files = [] }: Diagnosis): Unreadable[] => [
  ...unreadable,
  ...unreadable_side_files,
];
