import { asTime, type JsonObject } from "../../core/json.js";
import { digest } from "../../util/digest.js";
import { contentText } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { endNotifiedJob, NOTIFICATION } from "./jobs.js";
import { typedPart } from "./prompts.js";

const MAX_QUEUED = 100;
/** Input whose leaving the log does not show is dropped after this many entries. */
const STALE_AFTER_ENTRIES = 64;
const FROM_A_TASK = /^(?:<task-notification>|\{"task_id")/;
const SLASH_COMMAND = /^\/[\w:-]+$/;

interface Queued {
  text: string;
  entry: number;
  /** The log has had it as a record of its own. */
  isLogged?: boolean;
  removedAt?: number | null;
}

const keyOf = (text: string): string => digest(text.trim());

/**
 * What arrives while the agent is at work waits in a queue. `dequeue` makes it the next prompt, and `remove` hands it
 * to the model in mid-turn. Some versions keep no other record of that, and others write one before or long after.
 */
export class InputQueue {
  readonly #out: EventWriter;
  /** Digests of the input that was emitted from the queue's records alone. This is part of the reader's state. */
  readonly #emitted: string[];
  #waiting: Queued[] = [];
  #handedOver: Queued[] = [];

  constructor(emitted: string[], out: EventWriter) {
    this.#emitted = emitted;
    this.#out = out;
  }

  get isEmpty(): boolean {
    return this.#waiting.length + this.#handedOver.length === 0;
  }

  /** A `queue-operation` record. */
  decode({ operation, content, timestamp }: JsonObject): void {
    const text = contentText(content);
    if (operation === "enqueue") {
      if (this.#waiting.length < MAX_QUEUED) this.#waiting.push({ text, entry: this.#out.state.entry });
    } else if (operation === "popAll") this.#waiting = this.#waiting.filter((queued) => FROM_A_TASK.test(queued.text));
    else {
      const index = text === "" ? this.#nextToLeave() : this.#waiting.findIndex((queued) => queued.text === text);
      const [taken] = index < 0 ? [] : this.#waiting.splice(index, 1);
      if (taken && operation === "remove" && this.#out.running)
        this.#handedOver.push({ ...taken, removedAt: asTime(timestamp) });
    }
  }

  /** The log has this input as a prompt. */
  loggedAsPrompt(text: string): void {
    this.#handedOver = this.#handedOver.filter((queued) => queued.text.trim() !== text.trim());
  }

  /** The log has this input as a `queued_command`. False if it has been emitted already. */
  loggedInMidTurn(text: string): boolean {
    const isSame = (queued: Queued): boolean => !queued.isLogged && queued.text.trim() === text.trim();
    const queued = this.#handedOver.find(isSame) ?? this.#waiting.find(isSame);
    if (queued) queued.isLogged = true;
    const index = queued ? -1 : this.#emitted.indexOf(keyOf(text));
    if (index >= 0) this.#emitted.splice(index, 1);
    return index < 0;
  }

  /**
   * Emits what was handed over without a record, before a response that began at `time`. The queue is logged at once
   * and the conversation late, so a response that follows a `remove` in the log may be older. It opens no entry.
   */
  flush(time: number | null): void {
    if (this.isEmpty) return;
    const out = this.#out;
    const isDue = ({ removedAt }: Queued): boolean => time === null || (removedAt ?? 0) <= time;
    for (const { text, isLogged } of this.#handedOver.filter(isDue)) if (!isLogged) this.#emit(text);
    this.#handedOver = this.#handedOver.filter((queued) => !isDue(queued));
    this.#waiting = this.#waiting.filter(({ entry }) => out.state.entry - entry < STALE_AFTER_ENTRIES);
  }

  /** Where a record does not say what left: the user's input overtakes the entries of tasks. */
  #nextToLeave(): number {
    const logged = this.#waiting.findIndex(({ isLogged }) => isLogged);
    return logged >= 0
      ? logged
      : Math.max(
          0,
          this.#waiting.findIndex(({ text }) => !FROM_A_TASK.test(text)),
        );
  }

  #emit(queued: string): void {
    if (queued.startsWith(NOTIFICATION)) endNotifiedJob(queued, this.#out.jobs);
    const text = FROM_A_TASK.test(queued) || SLASH_COMMAND.test(queued) ? undefined : typedPart(queued, {});
    if (!text) return;
    if (this.#emitted.push(keyOf(queued)) > MAX_QUEUED) this.#emitted.shift();
    this.#out.report({ kind: "user_input", text, midTurn: true });
  }
}
