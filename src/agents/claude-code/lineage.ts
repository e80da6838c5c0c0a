import { newRecent, type Recent, recall, remember, remembers } from "../../util/recent.js";

const REMEMBERED_RECORDS = 5000;

export interface LineageState {
  /** For each record, the number of the prompt that it descends from. */
  promptOf: Recent<string, number>;
  prompts: number;
  latestAnswered: number;
  /** The record that was added last, which is the parent of nearly every next one. */
  lastUuid: string | undefined;
  lastPrompt: number;
}

export function newLineageState(): LineageState {
  return { promptOf: newRecent(REMEMBERED_RECORDS), prompts: 0, latestAnswered: 0, lastUuid: undefined, lastPrompt: 0 };
}

/**
 * Which prompt each record descends from. A rewind branches the tree at a prompt, and parallel results branch it
 * within one. Only a second process makes the model answer an earlier prompt after it has answered a later one.
 */
export class Lineage {
  readonly #state: LineageState;

  constructor(state: LineageState) {
    this.#state = state;
  }

  /** False for a record that the log already holds: some versions write history again on resume. */
  add(uuid: string | undefined, parentUuid: string | undefined): boolean {
    if (uuid !== undefined && remembers(this.#state.promptOf, uuid)) return false;
    if (parentUuid === undefined) this.#state.lastPrompt = this.#state.prompts;
    else if (parentUuid !== this.#state.lastUuid)
      this.#state.lastPrompt = recall(this.#state.promptOf, parentUuid) ?? this.#state.prompts;
    this.#state.lastUuid = uuid;
    if (uuid !== undefined) remember(this.#state.promptOf, uuid, this.#state.lastPrompt);
    return true;
  }

  has(uuid: string): boolean {
    return remembers(this.#state.promptOf, uuid);
  }

  /** The last record is a prompt. */
  markPrompt(): void {
    this.#state.lastPrompt = ++this.#state.prompts;
    if (this.#state.lastUuid !== undefined) remember(this.#state.promptOf, this.#state.lastUuid, this.#state.prompts);
  }

  /** The last record opens a response. Says whether it answers a prompt after a later prompt was answered. */
  answersOvertakenPrompt(): boolean {
    this.#state.latestAnswered = Math.max(this.#state.latestAnswered, this.#state.lastPrompt);
    return this.#state.lastPrompt < this.#state.latestAnswered;
  }
}
