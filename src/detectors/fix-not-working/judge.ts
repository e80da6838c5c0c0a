import type { Position } from "../../core/event.js";
import type { Turn } from "../../core/work.js";
import type { Remark } from "../../work/remarks.js";

/** What the agent changed and handed over since the user last spoke of it. */
export interface Fix {
  from: Position;
  to: Position;
  files: Turn["files"];
  /** False where it answered a complaint with a command, prose or advice. */
  changedCode: boolean;
  checked: boolean;
  /** The check that passed after its last change, if one did. */
  passingCheck?: string;
  /** The working time at which its turn began. */
  fromMs: number;
  /** The agent's last words on it. */
  saidAt?: Position;
  /** The prompt that it answered. */
  prompt?: Remark;
}

/** A prompt after a fix. The turn that follows shows whether it led back to the same files. */
export interface Reply {
  at: Position;
  /** The working time at which it came. */
  atMs: number;
  remark: Remark;
  hasImage: boolean;
  fix: Fix;
}

/** What the session has shown around a reply. */
interface Setting {
  /** The errors that the user has pasted before. */
  errors: ReadonlySet<string>;
  /** The files that the turn after the reply changed. */
  nextFiles: Turn["files"];
  problem?: { topics: ReadonlySet<string>; stated: number };
}

export const countShared = (some: Iterable<string>, others: ReadonlySet<string>): number =>
  [...some].filter((one) => others.has(one)).length;

/** At least two lines, and a third of the shorter paste. */
function pastesAgain({ pasted }: Remark, earlier: readonly string[] = []): boolean {
  return countShared(pasted, new Set(earlier)) >= Math.max(2, Math.min(pasted.length, earlier.length) / 3);
}

/** Whether a reply brings back the problem that its fix was for, and whether it is plain about that. */
export function judgeReply({ remark, hasImage, fix }: Reply, setting: Setting): "stated" | "likely" | undefined {
  const { problem } = setting;
  if (remark.isTemplate) return undefined;
  const topics = new Set([...(fix.prompt?.topics ?? []), ...(problem?.topics ?? [])]);
  const sameTopic = countShared(remark.topics, topics) >= (remark.topics.length > 12 ? 2 : 1);
  const sameFiles = [...setting.nextFiles.keys()].some((key) => fix.files.has(key));
  const samePaste = pastesAgain(remark, fix.prompt?.pasted);
  const complains = remark.fails || remark.objects || remark.errors.length > 0;
  const isTerse = remark.topics.length <= 8;
  if (countShared(remark.errors, setting.errors) > 0) return "stated";
  if (remark.approves) return undefined;
  if (samePaste && remark.pastesFailure && remark.errors.length === 0) return "stated";
  if (remark.discusses) return undefined;
  // "Still" in an ordinary sense comes with a new subject and other files.
  const isAboutFix = sameTopic || sameFiles || isTerse || complains || remark.insists;
  if (remark.persists && isAboutFix && (complains || !remark.requests)) return "stated";
  if (!fix.changedCode) return undefined;
  // A different error is the next problem, unless it comes in the middle of this one.
  if (remark.errors.length > 0 && !problem) return undefined;
  if (samePaste && !remark.requests) return "likely";
  const signs = Number(sameTopic) + Number(sameFiles) + Number(isTerse && Boolean(problem?.stated));
  if (complains || (hasImage && isTerse)) return signs >= (isTerse && !remark.requests ? 1 : 2) ? "likely" : undefined;
  // With no word to go by, it takes a short prompt on the same subject that leads back to the same files.
  return sameTopic && sameFiles && isTerse && !remark.requests ? "likely" : undefined;
}
