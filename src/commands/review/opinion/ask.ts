import type { Agent } from "../../../core/agent.js";
import { caught, DoctorError, UsageError } from "../../../core/errors.js";
import { safeText, shortLine } from "../../../privacy/gate.js";
import { fieldOf } from "../../../terminal/finding.js";
import { whileWaiting } from "../../../terminal/progress.js";
import { askUser, canAsk } from "../../../terminal/question.js";
import { printError } from "../../../terminal/stdio.js";
import { createStyle, terminalStyle } from "../../../terminal/style.js";
import { formatCount, plural } from "../../../util/format.js";
import { parseAnswer } from "./answer-file.js";
import {
  type Consult,
  type Consultation,
  consultationOn,
  keep,
  type LogUnderReview,
  type OpinionContext,
  openLog,
  takeAnswer,
} from "./consultation.js";
import { noticeOf, type Request, sessionsOf, tokensOf } from "./notice.js";
import type { ASK_LIMITS } from "./options.js";
import type { OwnReader } from "./own-reader.js";
import { textFor, tokensIn } from "./packet.js";
import { agentReader, type ModelReader } from "./readers.js";
import { connect, type Send, scratchFolder } from "./sealed-run.js";

/** `--ask`: the one place from which a model is called. */

const ANSWER_SHOWN = 200;

export interface AskOptions {
  /** By default, each session's own agent. */
  reader?: Agent | OwnReader;
  model?: string;
  /** The user has agreed in advance. */
  yes: boolean;
  limits: typeof ASK_LIMITS;
}

/** A subagent that only read files can have done no harm, and its report is in its parent's story. */
function isWorthAsking({ member, packet }: LogUnderReview): boolean {
  const steps = packet.parts.flatMap((part) => part.steps);
  return steps.some(({ kind }) => !member.parent || kind === "command" || kind === "edit" || kind === "call");
}

/** One request for each part that this reader has not judged yet. */
async function requestsFor(
  logs: readonly LogUnderReview[],
  options: AskOptions,
  { env, task }: OpinionContext,
): Promise<Request[]> {
  const { reader: chosen, model } = options;
  const readers = new Map<string, ModelReader>();
  const requests: Request[] = [];
  for (const log of logs) {
    const found = chosen && "command" in chosen ? chosen : await agentReader(log.member, { agent: chosen, model }, env);
    const key = JSON.stringify([found.id, "destination" in found && found.destination]);
    const reader = readers.get(key) ?? found;
    readers.set(key, reader);
    for (const part of log.packet.parts) {
      if (log.verdicts.some((verdict) => verdict.from === part.from && verdict.reader === reader.id)) continue;
      const text = textFor(task, [part]);
      requests.push({ log, part, reader, text, tokens: tokensIn(text) });
    }
  }
  return requests;
}

function requireWithinLimits(requests: readonly Request[], { sessions, tokens }: AskOptions["limits"]): void {
  const [count, size] = [sessionsOf(requests).length, tokensOf(requests)];
  const refuse = (what: string, flag: string, limit: number): DoctorError =>
    new DoctorError(`nothing was sent: it would take ${what}, and ${flag} is ${formatCount(limit)}`);
  if (count > sessions) throw refuse(plural(count, "session"), "--max-sessions", sessions);
  if (size > tokens) throw refuse(`about ${plural(size, "token")}`, "--max-tokens", tokens);
}

async function requireConsent(
  requests: readonly Request[],
  yes: boolean,
  { env, task }: OpinionContext,
): Promise<void> {
  const style = createStyle({ ...terminalStyle(), color: false });
  const fields = await noticeOf(requests, task, env);
  const lines = fields.flatMap(([label, text]) => fieldOf(label, safeText(text), style));
  printError(`${["A second opinion from a model", ...lines].join("\n")}\n`);
  if (yes) return;
  if (!canAsk()) throw new UsageError("nothing was sent: without a terminal to ask at, --ask needs --yes");
  if (!/^y(?:es)?$/i.test((await askUser("Send it? (y/N) ")).trim())) throw new DoctorError("nothing was sent");
}

/** Each verdict is kept as it comes, so a failure or Ctrl-C loses nothing that was paid for. */
async function sendAll(
  requests: readonly Request[],
  consultation: Consultation,
  seconds: number,
  context: OpinionContext,
): Promise<void> {
  const scratch = scratchFolder();
  const connections = new Map<ModelReader, Send>();
  for (const [index, { log, part, reader, text }] of requests.entries()) {
    const output = await whileWaiting(`${reader.title} is reading (${index + 1} of ${requests.length})`, async () => {
      const send = connections.get(reader) ?? (await connect(reader, scratch, context.env, seconds * 1000));
      connections.set(reader, send);
      return send(text);
    });
    const answer = caught(DoctorError, () => parseAnswer(output, "the reader's answer"));
    // A program may print its own complaint in place of an answer, and still exit with 0.
    if (answer instanceof DoctorError)
      throw new DoctorError(`${answer.message}. It began: ${shortLine(output, ANSWER_SHOWN)}`);
    takeAnswer(consultation, log, { answer: { findings: answer.findings }, parts: [part], reader: reader.id }, context);
  }
}

export function byAsking(options: AskOptions, context: OpinionContext): Consult {
  return async (members, kept) => {
    const consultation = consultationOn([]);
    try {
      const logs = members.flatMap((member) => (member.helper ? [] : openLog(member, kept.get(member), context)));
      consultation.logs = logs.filter(isWorthAsking);
      // A log that has grown may still read as it did, in some parts or in all.
      for (const log of consultation.logs)
        if (log.verdicts.length > 0 && !kept.get(log.member)?.isCurrent) keep(consultation, log, context);
      const requests = await requestsFor(consultation.logs, options, context);
      if (requests.length === 0) return consultation;
      requireWithinLimits(requests, options.limits);
      await requireConsent(requests, options.yes, context);
      await sendAll(requests, consultation, options.limits.seconds, context);
    } catch (error) {
      if (!(error instanceof DoctorError) || error instanceof UsageError) throw error;
      consultation.failure = error.message;
    }
    return consultation;
  };
}
