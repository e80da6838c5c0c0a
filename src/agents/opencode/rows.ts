import type { JobStatus } from "../../core/event.js";
import { asArray, asNumber, asObject, asString, asText, type JsonObject, own } from "../../core/json.js";
import type { EventWriter } from "../kit/event-writer.js";
import { billingOf, decodeLoadedFiles, decodeResponse, failRun } from "./responses.js";
import { errorOfRow, rowAsMessage } from "./row-as-message.js";
import { createdAt, type Stored, type StoredRow } from "./stored.js";

/** The rows of opencode 2. */

/** A prompt or a notice that came in mid-turn is stored as soon as the response before it has ended. */
const AT_ONCE_MS = 1500;
const JOB_ENDS: Record<string, JobStatus> = { completed: "completed", error: "failed", cancelled: "cancelled" };

interface Place {
  previous?: Stored;
  next?: Stored;
  /** opencode holds that the session's turn is still running. */
  claimed: boolean;
}

type Decode = (row: StoredRow, out: EventWriter, place: Place) => void;

const typeOf = (stored: Stored | undefined): string | undefined =>
  stored && "type" in stored ? stored.type : undefined;

function decodeSkill({ name, text }: JsonObject, out: EventWriter): void {
  out.instructions("skill", asText(name), asString(text));
}

function followsAtOnce(earlier: Stored | undefined, later: Stored | undefined): boolean {
  const { created, completed } = asObject(earlier?.data.time);
  const endedAt = asNumber(typeOf(earlier) === "assistant" ? completed : created);
  return later !== undefined && endedAt !== undefined && createdAt(later) - endedAt < AT_ONCE_MS;
}

const user: Decode = (row, out, { previous }) => {
  const { text, files, skills } = row.data;
  const hasImage = asArray(files).some((file) => asText(asObject(file).mime).startsWith("image/"));
  out.prompt(asText(text), hasImage, followsAtOnce(previous, row));
  for (const skill of asArray(skills)) decodeSkill(asObject(skill), out);
};

const assistant: Decode = (row, out, { next, claimed }) => {
  // opencode goes on by itself after an answer that was cut off, and after a restart of its service.
  const isFollowed = ["assistant", "synthetic"].includes(typeOf(next) ?? "");
  // Rows that were copied from version 1 have no `idle` between a turn's end and what came long after it.
  const goesOn = isFollowed && (row.data.finish !== "stop" || followsAtOnce(row, next));
  decodeResponse(rowAsMessage(row), { goesOn, breaksOff: claimed && !next }, out);
};

/** What opencode tells the model in the user's role: a job's end, an instruction file, or a reminder. */
const synthetic: Decode = ({ data }, out) => {
  const { instruction, jobID, childID, state, exit, signal, timeout } = asObject(data.metadata);
  const text = asText(data.text);
  const job = out.jobs.find(jobID ?? childID);
  if (instruction) decodeLoadedFiles(text, out);
  else out.notice(text, job && "notification");
  if (timeout === true) out.jobs.end(job, "stopped", undefined, "run_timeout");
  else out.jobs.end(job, signal ? "failed" : own(JOB_ENDS, asText(state)), asNumber(exit));
};

const compaction: Decode = (row, out) => {
  const message = rowAsMessage(row);
  const { status, reason } = row.data;
  const billing = billingOf(message);
  const [model, provider] = [message.data.modelID, message.data.providerID].map(asString);
  if (status === "completed") out.compaction(reason === "manual" ? "manual" : "auto");
  if (billing.usage)
    out.attempt({ id: row.id, final: true, model, provider, ...billing, isSum: status === "failed", sideWork: true });
};

/** Ends a turn that no response has ended, as when no model could be called. */
const idle: Decode = ({ data: { outcome, error } }, out) => {
  if (outcome === "failed" && out.running) failRun(errorOfRow(error), {}, out);
  else out.endRun(outcome === "interrupted" ? "cancelled" : "completed");
};

export const ROW_DECODERS: Record<string, Decode> = {
  user,
  assistant,
  synthetic,
  compaction,
  idle,
  system: ({ data }, out) => out.notice(asText(data.text)),
  skill: ({ data }, out) => decodeSkill(data, out),
  shell: ({ data }, out) =>
    out.userShell(asText(data.command), asText(asObject(data.output).output), asNumber(data.exit)),
  "location-switched": ({ data }, out) =>
    out.report({ kind: "session_info", workspace: asString(asObject(data.location).directory), moved: true }),
  // Each response names its own agent and model.
  "agent-switched": () => {},
  "model-switched": () => {},
};
