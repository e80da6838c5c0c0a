import type { Environment } from "../../../core/environment.js";
import { caught, DoctorError, FileError } from "../../../core/errors.js";
import type { DiagnosedSession } from "../../../core/facts.js";
import type { Kept, Verdict } from "../../../opinions/opinion.js";
import type { Task } from "../../../opinions/task.js";
import { writeVerdicts } from "../../../opinions/verdict-file.js";
import { digest } from "../../../util/digest.js";
import type { Rejected } from "../result.js";
import type { Answer } from "./answer-file.js";
import { type Packet, type Part, packetOf, textFor } from "./packet.js";
import { verify } from "./verify.js";

/** A log that is to be judged, with the verdicts on its parts so far. */
export interface LogUnderReview {
  member: DiagnosedSession;
  packet: Packet;
  verdicts: Verdict[];
}

/** What came of consulting a model. */
export interface Consultation {
  logs: LogUnderReview[];
  /** The verdicts that were made in this run. */
  fresh: Set<Verdict>;
  rejected: Rejected[];
  warnings: string[];
  failure?: string;
}

/** Gets verdicts on sessions that have been read, given those that were kept. */
export type Consult = (members: DiagnosedSession[], kept: ReadonlyMap<DiagnosedSession, Kept>) => Promise<Consultation>;

export interface OpinionContext {
  env: Environment;
  task: Task;
  /** Verdicts are written to the user's state folder, and those that lie there are used again. */
  keeps: boolean;
}

const digestOf = (task: Task, part: Part): string => digest(textFor(task, [part]));

/** A kept verdict still holds if its part reads as it did, even where the log has grown past it. */
export function openLog(
  member: DiagnosedSession,
  kept: Kept | undefined,
  { task, keeps }: OpinionContext,
): LogUnderReview {
  const packet = packetOf(member.session);
  if (!keeps || !kept) return { member, packet, verdicts: [] };
  const digests = new Set(packet.parts.map((part) => digestOf(task, part)));
  return { member, packet, verdicts: kept.verdicts.filter((verdict) => digests.has(verdict.packet)) };
}

export const consultationOn = (logs: LogUnderReview[]): Consultation => ({
  logs,
  fresh: new Set(),
  rejected: [],
  warnings: [],
});

/** A verdict that cannot be written is still shown. */
export function keep(
  { warnings }: Consultation,
  { member, verdicts }: LogUnderReview,
  { env, keeps }: OpinionContext,
): void {
  const fault = keeps && caught(FileError, () => writeVerdicts(member, verdicts, env));
  if (fault) warnings.push(`the verdict was not kept: ${fault.message}`);
}

/** Checks an answer on these parts, and puts what holds up in place of their earlier verdicts. */
export function takeAnswer(
  consultation: Consultation,
  log: LogUnderReview,
  { answer, parts, reader }: { answer: Answer; parts: readonly Part[]; reader: string },
  context: OpinionContext,
): void {
  const [first, last] = answer.read ?? [1, Infinity];
  const read = parts.flatMap((part) => {
    const [from, to] = [Math.max(first, part.from), Math.min(last, part.to)];
    // A verdict on less than a whole part spares no later request.
    return from > to
      ? []
      : { part, from, to, packet: from === part.from && to === part.to ? digestOf(context.task, part) : "" };
  });
  if (read.length === 0)
    throw new DoctorError(`the answer is about entries ${first} to ${last}, which this packet does not hold`);
  const { opinions, rejected } = verify(answer.findings, log.packet, read, context.task);
  consultation.rejected.push(...rejected);
  const verdicts = read.map(({ from, to, packet }, index): Verdict => {
    const own = opinions.filter(({ span }) => span.lastEntry >= from && span.lastEntry <= to);
    return { from, to, packet, reader, opinions: own, rejected: index === 0 ? rejected.length : 0 };
  });
  for (const verdict of verdicts) consultation.fresh.add(verdict);
  const isReplaced = ({ from }: Verdict): boolean => read.some(({ part }) => from >= part.from && from <= part.to);
  log.verdicts = [...log.verdicts.filter((verdict) => !isReplaced(verdict)), ...verdicts];
  keep(consultation, log, context);
}
