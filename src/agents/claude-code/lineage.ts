import { newRecent, recall, remember, remembers } from "../../util/recent.js";

const REMEMBERED_RECORDS = 5000;

/**
 * Which prompt each record descends from. A rewind branches the tree at a prompt, and parallel results branch it
 * within one. Only a second process makes the model answer an earlier prompt after it has answered a later one.
 */
export class Lineage {
  readonly #promptOf = newRecent<string, number>(REMEMBERED_RECORDS);
  #prompts = 0;
  #latestAnswered = 0;
  /** The record that was added last, which is the parent of nearly every next one. */
  #lastUuid: string | undefined;
  #lastPrompt = 0;

  /** False for a record that the log already holds: some versions write history again on resume. */
  add(uuid: string | undefined, parentUuid: string | undefined): boolean {
    if (uuid !== undefined && remembers(this.#promptOf, uuid)) return false;
    if (parentUuid === undefined) this.#lastPrompt = this.#prompts;
    else if (parentUuid !== this.#lastUuid) this.#lastPrompt = recall(this.#promptOf, parentUuid) ?? this.#prompts;
    this.#lastUuid = uuid;
    if (uuid !== undefined) remember(this.#promptOf, uuid, this.#lastPrompt);
    return true;
  }

  /** The last record is a prompt. */
  markPrompt(): void {
    this.#lastPrompt = ++this.#prompts;
    if (this.#lastUuid !== undefined) remember(this.#promptOf, this.#lastUuid, this.#prompts);
  }

  /** The last record opens a response. Says whether that belongs to a prompt that a later one has overtaken. */
  answersOvertakenPrompt(): boolean {
    this.#latestAnswered = Math.max(this.#latestAnswered, this.#lastPrompt);
    return this.#lastPrompt < this.#latestAnswered;
  }
}
