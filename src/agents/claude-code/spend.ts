import { asObject, type JsonObject } from "../../core/json.js";
import type { Skim } from "../../io/records.js";
import type { EventWriter } from "../kit/event-writer.js";
import { isSynthetic, Responses, type ResponsesState, responseIdOf } from "./responses.js";
import { decodeSessionNews } from "./session-news.js";

const USAGE = `input_tokens output_tokens cache_read_input_tokens cache_creation_input_tokens speed
  cache_creation.ephemeral_1h_input_tokens`.split(/\s+/);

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

  constructor(state: ResponsesState, out: EventWriter) {
    this.#out = out;
    this.#responses = new Responses(state, out);
  }

  decodeAside(record: JsonObject): void {
    decodeSessionNews(record, this.#out);
  }

  /** `arrive` moves the writer to this record. */
  decode(record: JsonObject, arrive: () => void): void {
    const out = this.#out;
    if (record.type === "assistant" && record.isApiErrorMessage !== true && !isSynthetic(record)) {
      const id = responseIdOf(record);
      if (!this.#responses.continues(id)) {
        arrive();
        out.openEntry("ASSISTANT");
      }
      this.#responses.addLine(id, asObject(record.message));
    } else if (out.state.runs === 0) {
      // The first records give the session's start and workspace, and show that it had a turn.
      arrive();
      if (record.type === "user") out.prompt("", false);
    }
  }

  finish(): void {
    this.#responses.close();
  }
}
