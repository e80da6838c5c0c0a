import type { Coverage } from "../../../core/coverage.js";
import type { Environment } from "../../../core/environment.js";
import { DoctorError, UsageError } from "../../../core/errors.js";
import type { ScopeOptions } from "../../../diagnosis/reading/scope.js";
import { loadTask } from "../../../opinions/task.js";
import { selectSession } from "../../../sessions/select.js";
import type { Answer } from "./answer-file.js";
import { type Consult, consultationOn, type OpinionContext, openLog, takeAnswer } from "./consultation.js";
import { packetOf, partsOf, recordOf, textFor, tokensIn } from "./packet.js";

/** `--packet` and `--answer`: the two halves of a second opinion, for a reader that the caller brings. */

export interface PacketResult {
  ref: string;
  entries_total: number;
  parts_total: number;
  /** An estimate, of the task and the record. */
  tokens: number;
  task: string;
  /** The lines of the parts that were asked for. */
  record: string[];
  coverage: Coverage;
  warnings?: string[];
}

/** An answer names entries and no session, so it can only be about one log. */
export function onlySelector({ selectors = [] }: ScopeOptions): string {
  const [selector] = selectors;
  if (selector === undefined || selectors.length > 1)
    throw new UsageError("a packet and its answer are about one session; name one, or use --ask");
  return selector;
}

export function packet(env: Environment, selector: string, part?: number): PacketResult {
  const task = loadTask(env);
  const whole = packetOf(selectSession(selector, env));
  const { session, entries, coverage } = whole;
  if (entries === 0) throw new DoctorError(`${session.ref} holds no conversation to judge`);
  const parts = partsOf(whole, part);
  const count = whole.parts.length;
  return {
    ref: session.ref,
    entries_total: entries,
    parts_total: count,
    tokens: tokensIn(textFor(task, parts)),
    task: task.text,
    record: recordOf(parts),
    coverage,
    warnings: parts.length > 1 ? [`this packet has ${count} parts; --part N gives one at a time`] : undefined,
  };
}

export function byAnswer(selector: string, answer: Answer, part: number | undefined, context: OpinionContext): Consult {
  const { path, id } = selectSession(selector, context.env);
  return async (members, kept) => {
    const member = members.find(({ session }) => session.path === path && session.id === id);
    if (!member) throw new DoctorError(`cannot check the answer, since ${path} could not be read`);
    const log = openLog(member, kept.get(member), context);
    const consultation = consultationOn([log]);
    takeAnswer(consultation, log, { answer, parts: partsOf(log.packet, part), reader: "" }, context);
    return consultation;
  };
}
