import { asObject, asTime, type JsonObject } from "../../core/json.js";
import type { Skim } from "../../io/records.js";
import { wordList } from "../../util/words.js";
import type { EventWriter } from "../kit/event-writer.js";
import { isSynthetic, Responses, type ResponsesState, responseIdOf } from "./responses.js";
import { decodeSessionNews } from "./session-news.js";

const USAGE = wordList(`input_tokens output_tokens cache_read_input_tokens cache_creation_input_tokens speed
  cache_creation.ephemeral_1h_input_tokens`);

/** All that a reading of the spend looks at, here and in `read.ts`. */
export const SPEND_SKIM: Skim = {
  only: [
    ...["type", "uuid", "parentUuid", "isSidechain", "sessionId", "timestamp", "cwd", "version", "forkedFrom"],
    ...["isApiErrorMessage", "message.id", "message.model", ...USAGE.map((key) => `message.usage.${key}`)],
    ...["relocatedCwd", "modelUsage", "hasUnknownModelCost"],
  ],
};

/** Stands in for `ConversationDecoder` where only the responses and their tokens are wanted, at a third of its time. */
export class SpendDecoder {
  readonly #out: EventWriter;
  readonly #responses: Responses;
  /** The timestamp of the latest prompt, result or failure, with which the session may end. */
  #latestOther = "";

  constructor(state: ResponsesState, out: EventWriter) {
    this.#out = out;
    this.#responses = new Responses(state, out);
  }

  decodeAside(record: JsonObject): void {
    decodeSessionNews(record, this.#out);
  }

  /** `arrive` moves the writer to this record. */
  decode(record: JsonObject, arrive: () => void): void {
    const { type, timestamp, isApiErrorMessage } = record;
    if (type === "assistant" && isApiErrorMessage !== true) {
      if (!isSynthetic(record)) this.#addLine(record, arrive);
    } else if (this.#out.state.runs === 0) {
      // The first records give the session's start and workspace, and show that it had a turn.
      arrive();
      if (type === "user") this.#out.prompt("", false);
    } else if (
      (type === "user" || type === "assistant") &&
      typeof timestamp === "string" &&
      timestamp > this.#latestOther
    )
      this.#latestOther = timestamp;
  }

  finish(): void {
    const out = this.#out;
    const time = asTime(this.#latestOther);
    this.#responses.close();
    if (time === null || time <= (out.state.time ?? 0)) return;
    out.moveTo(out.state.seq, out.state.offset, time);
    out.openEntry("USER_INPUT");
  }

  #addLine(record: JsonObject, arrive: () => void): void {
    const id = responseIdOf(record);
    // Some versions write the history again on resume.
    if (this.#responses.isCounted(id)) return;
    if (!this.#responses.continues(id)) {
      arrive();
      this.#out.openEntry("ASSISTANT");
    }
    this.#responses.addLine(id, asObject(record.message));
  }
}
