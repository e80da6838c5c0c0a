import type { JsonObject } from "../../core/json.js";
import { contentText } from "../kit/content.js";
import type { EventWriter } from "../kit/event-writer.js";
import { typedPart } from "./prompts.js";

const MAX_QUEUED = 100;
/** Input whose leaving the log does not show is dropped after this many entries. */
const STALE_AFTER_ENTRIES = 64;

interface Queued {
  text: string;
  entry: number;
}

/**
 * What arrives while the agent is at work waits in a queue. `dequeue` makes it the next prompt, and `remove` hands it
 * to the model in mid-turn. Some versions keep no other record of the latter.
 */
export class InputQueue {
  readonly #out: EventWriter;
  #waiting: Queued[] = [];
  #handedOver: Queued[] = [];

  constructor(out: EventWriter) {
    this.#out = out;
  }

  get isEmpty(): boolean {
    return this.#waiting.length + this.#handedOver.length === 0;
  }

  /** A `queue-operation` record. */
  decode({ operation, content }: JsonObject): void {
    const text = contentText(content);
    if (operation === "enqueue") {
      if (this.#waiting.length < MAX_QUEUED) this.#waiting.push({ text, entry: this.#out.state.entry });
    } else if (operation === "popAll") this.#waiting = [];
    else {
      const index = text === "" ? 0 : this.#waiting.findIndex((queued) => queued.text === text);
      const taken = index < 0 ? [] : this.#waiting.splice(index, 1);
      if (operation === "remove" && this.#out.running) this.#handedOver.push(...taken);
    }
  }

  /** The log has this input as a record of its own. */
  logged(text: string): void {
    this.#handedOver = this.#handedOver.filter((queued) => queued.text.trim() !== text.trim());
  }

  /** Emits what was handed over without a record. It opens no entry. */
  flush(): void {
    if (this.isEmpty) return;
    const out = this.#out;
    for (const queued of this.#handedOver.splice(0)) {
      const text = /^(?:\/[\w:-]+$|<task-notification>|\{")/.test(queued.text) ? undefined : typedPart(queued.text, {});
      if (text) out.report({ kind: "user_input", text, midTurn: true });
    }
    this.#waiting = this.#waiting.filter(({ entry }) => out.state.entry - entry < STALE_AFTER_ENTRIES);
  }
}
