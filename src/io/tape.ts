import * as Tag from "./tape-tags.js";

/** Builds values from what the kernel wrote. With all the scanning done, that takes a third of `JSON.parse`'s time. */
export class Tape {
  readonly #memory: Buffer;
  /** The kernel writes little-endian words, whatever the machine's own order is. */
  readonly #words: DataView;
  /** Keys and short values recur on every line, and are made once. */
  readonly #names = new Array<string>(Tag.NAME_SLOTS).fill("");
  #shortStrings = "";
  #next = 0;

  constructor(memory: Buffer, address: number) {
    this.#memory = memory;
    this.#words = new DataView(memory.buffer, address);
  }

  /** Starts on a batch, whose short strings all are cut from one. */
  rewind(shortStrings: string): void {
    this.#shortStrings = shortStrings;
    this.#next = 0;
  }

  word(): number {
    return this.#wordAt(this.#next++);
  }

  #wordAt(index: number): number {
    return this.#words.getInt32(4 * index, true);
  }

  value(): unknown {
    const at = this.#next;
    const first = this.#wordAt(at + 1);
    switch (this.#wordAt(at)) {
      case Tag.NAME:
        this.#next = at + 2;
        return this.#names[first];
      case Tag.SHORT:
        this.#next = at + 3;
        return this.#shortStrings.slice(first, this.#wordAt(at + 2));
      case Tag.INTEGER:
        this.#next = at + 2;
        return first;
      case Tag.OBJECT:
        return this.#object();
      default:
        return this.#rareValue();
    }
  }

  #rareValue(): unknown {
    const tag = this.word();
    switch (tag) {
      case Tag.ARRAY:
        return this.#array();
      case Tag.NEW_NAME:
        return this.#newName();
      case Tag.LATIN1:
        return this.#memory.toString("latin1", this.word(), this.word());
      case Tag.UTF16:
        return this.#memory.toString("utf16le", this.word(), this.word());
      case Tag.NUMBER:
        return Number(this.#memory.toString("latin1", this.word(), this.word()));
      default:
        return tag === Tag.NULL ? null : tag === Tag.TRUE;
    }
  }

  #object(): object {
    const object: Record<string, unknown> = {};
    for (this.#next++; this.#wordAt(this.#next) !== Tag.END; ) {
      const key = this.value() as string;
      const value = this.value();
      // Assigning to it would replace the prototype.
      if (key === "__proto__")
        Object.defineProperty(object, key, { value, configurable: true, enumerable: true, writable: true });
      else object[key] = value;
    }
    this.#next++;
    return object;
  }

  #array(): unknown[] {
    const array: unknown[] = [];
    while (this.#wordAt(this.#next) !== Tag.END) array.push(this.value());
    this.#next++;
    return array;
  }

  #newName(): string {
    const slot = this.word();
    const name = this.value() as string;
    this.#names[slot] = name;
    return name;
  }
}
