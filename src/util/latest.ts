/** The last items of a stream, and the count of all. */
export class Latest<Item> {
  total = 0;
  readonly #capacity: number;
  #items: Item[] = [];

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  add(item: Item): void {
    this.total++;
    if (this.#items.push(item) >= this.#capacity * 2) this.#items = this.last(this.#capacity);
  }

  last(count = this.#capacity): Item[] {
    return count > 0 ? this.#items.slice(-Math.min(count, this.#capacity)) : [];
  }
}
