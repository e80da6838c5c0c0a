import { randomUUID } from "node:crypto";
import { basename, dirname, join } from "node:path";
import type { History, MendListener, MendOptions } from "../../core/history.js";
import { asArray, asObject, asString, type JsonObject } from "../../core/json.js";
import { eachRecord, UNKNOWN_OUTCOME, wellFormed } from "../kit/mending.js";
import { type BlockRules, blocksOf, isThinking, mendContent } from "./history-blocks.js";
import { roots } from "./store.js";

const CONVERSATION = new Set<unknown>(["user", "assistant", "system", "attachment"]);
const MEDIA_FILES = new Set<unknown>(["image", "pdf"]);
const MAX_FOLDER_NAME = 200;

/** What must be known of the whole log before a record can be judged. It holds ids, never content. */
interface Survey {
  parentOf: Map<string, string | undefined>;
  answered: Set<unknown>;
  /** By id, the answers that end in thinking, as one does that was cut off. Each with its last record. */
  endsInThinking: Map<unknown, string>;
  /** The line of the last compaction, before which nothing is sent to the model but the `preserved` records. */
  boundary: number;
  preserved: readonly unknown[];
}

function survey(path: string): Survey {
  const found: Survey = {
    parentOf: new Map(),
    answered: new Set(),
    endsInThinking: new Map(),
    boundary: 0,
    preserved: [],
  };
  const called = new Set<unknown>();
  eachRecord(path, (record, line) => {
    const uuid = asString(record.uuid);
    if (uuid === undefined || found.parentOf.has(uuid)) return;
    found.parentOf.set(uuid, asString(record.parentUuid));
    if (record.subtype === "compact_boundary") {
      found.boundary = line.number;
      found.preserved = asArray(asObject(asObject(record.compactMetadata).preservedMessages).uuids);
    }
    const { id = uuid, content } = asObject(record.message);
    for (const block of blocksOf(content)) {
      if (isThinking(block)) found.endsInThinking.set(id, uuid);
      else found.endsInThinking.delete(id);
      if (block.type === "tool_use") called.add(block.id);
      if (block.type === "tool_result" && called.has(block.tool_use_id)) found.answered.add(block.tool_use_id);
    }
  });
  return found;
}

function unknownResult(call: JsonObject, ids: readonly unknown[]): JsonObject {
  const { cwd, sessionId, version, timestamp, userType, isSidechain, uuid: parentUuid } = call;
  const content = ids.map((id) => ({ type: "tool_result", tool_use_id: id, is_error: true, content: UNKNOWN_OUTCOME }));
  const envelope = { parentUuid, isSidechain, userType, cwd, sessionId, version, timestamp };
  return { ...envelope, type: "user", uuid: randomUUID(), message: { role: "user", content } };
}

/** Rewrites the records of one log in order, keeping their chain whole across what it drops and adds. */
class Mender {
  readonly #survey: Survey;
  readonly #options: MendOptions;
  readonly #listener: MendListener;
  /** For each record met so far, the record of the copy that its children should follow. */
  readonly #successor = new Map<string, string | null>();
  readonly #calls = new Set<unknown>();
  #last: string | null = null;

  constructor(found: Survey, options: MendOptions, listener: MendListener) {
    this.#survey = found;
    this.#options = options;
    this.#listener = listener;
  }

  visit(record: JsonObject, line: number): void {
    const uuid = asString(record.uuid);
    const isSent = line >= this.#survey.boundary || this.#survey.preserved.includes(uuid);
    const note: BlockRules["note"] = (what) => isSent && this.#listener.changed(what, line);
    if (uuid === undefined || this.#successor.has(uuid) || record.isSidechain === true) {
      this.#listener.changed("bookkeeping", line);
      return;
    }
    const parentUuid = this.#parentOf(uuid, asString(record.parentUuid), note);
    this.#successor.set(uuid, parentUuid);
    if (!CONVERSATION.has(record.type)) this.#listener.changed("bookkeeping", line);
    else if (!isSent && this.#options.shorten) this.#listener.changed("before_compaction", line);
    else if (record.isApiErrorMessage === true) note("rejection");
    else if (this.#options.rejected && MEDIA_FILES.has(asObject(asObject(record.attachment).content).type))
      note("media");
    else this.#copy({ ...record, parentUuid }, uuid, isSent, note);
  }

  #parentOf(uuid: string, parent: string | undefined, note: BlockRules["note"]): string | null {
    if (parent === undefined) return null;
    const successor = this.#successor.get(parent);
    if (successor !== undefined) return successor;
    if (this.#survey.parentOf.has(parent) && !this.#isInCycle(uuid)) return parent; // Written out of order.
    if (this.#last !== null) note("broken_chain");
    return this.#last;
  }

  #isInCycle(uuid: string): boolean {
    const seen = new Set<string>();
    let ancestor: string | undefined = uuid;
    while (ancestor !== undefined && !seen.has(ancestor) && (ancestor === uuid || !this.#successor.has(ancestor))) {
      seen.add(ancestor);
      ancestor = this.#survey.parentOf.get(ancestor);
    }
    return ancestor === uuid;
  }

  #copy(original: JsonObject, uuid: string, isSent: boolean, note: BlockRules["note"]): void {
    const { id, workspace, rejected } = this.#options;
    const sent = wellFormed({ message: original.message, attachment: original.attachment }, () =>
      note("lone_surrogate"),
    );
    const record = { ...original, ...sent, sessionId: id, cwd: workspace ?? original.cwd };
    const message = asObject(sent.message);
    if (original.type !== "user" && original.type !== "assistant") {
      this.#keep(record, uuid);
      return;
    }
    const wasCut = this.#survey.endsInThinking.get(message.id ?? uuid) === uuid;
    if (wasCut) note("trailing_thinking");
    const whole = wasCut ? blocksOf(message.content).filter((block) => !isThinking(block)) : message.content;
    const mended = mendContent(whole, { rejected, calls: this.#calls, note });
    const content = isSent ? mended : message.content;
    if (isSent && mended.length === 0) {
      if (blocksOf(message.content).length === 0) note("empty_block");
      return;
    }
    this.#keep({ ...record, message: { ...message, content } }, uuid);
    const calls = blocksOf(mended).filter((block) => block.type === "tool_use");
    const unanswered = calls.map((call) => call.id).filter((callId) => !this.#survey.answered.has(callId));
    if (!isSent || unanswered.length === 0) return;
    for (const _ of unanswered) note("unanswered_call");
    this.#keep(unknownResult(record, unanswered), uuid);
  }

  #keep(record: JsonObject, successorOf: string): void {
    this.#last = String(record.uuid);
    this.#successor.set(successorOf, this.#last);
    this.#listener.keep?.(record);
  }
}

/** A long name is cut, and gets the 31-multiplier hash of the whole path. */
function projectFolderName(workspace: string): string {
  const name = workspace.replace(/[^A-Za-z0-9]/g, "-");
  if (name.length <= MAX_FOLDER_NAME) return name;
  const hash = workspace.split("").reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, MAX_FOLDER_NAME)}-${Math.abs(hash).toString(36)}`;
}

export const history: History = {
  mendedBy: "2.1.358",
  placeCopy(session, env, { id, workspace }) {
    const own = dirname(session.path);
    const projects = basename(dirname(own)) === "projects" ? dirname(own) : join(roots(env)[0] ?? "", "projects");
    return join(workspace ? join(projects, projectFolderName(workspace)) : own, `${id}.jsonl`);
  },
  mend(session, options, listener) {
    const mender = new Mender(survey(session.path), options, listener);
    eachRecord(session.path, (record, line) => {
      listener.measured?.(asString(record.type) ?? "(no type)", line.end - line.start);
      mender.visit(record, line.number);
    });
  },
};
