/** The `limit` items of highest weight, in the order in which they came, however many are offered. */
export class Strongest<Item> {
  readonly #limit: number;
  readonly #weight: (item: Item) => number;
  readonly items: Item[] = [];

  constructor(limit: number, weight: (item: Item) => number) {
    this.#limit = limit;
    this.#weight = weight;
  }

  offer(item: Item): void {
    this.items.push(item);
    if (this.items.length <= this.#limit) return;
    const weights = this.items.map(this.#weight);
    this.items.splice(weights.indexOf(Math.min(...weights)), 1);
  }
}

const MAX_GROUPS = 200;

/** The group under a key, made on first use. Past a bound, new groups are measured but not kept. */
export function groupIn<Group>(groups: Map<string, Group>, key: string, create: () => Group): Group {
  const group = groups.get(key) ?? create();
  if (groups.size < MAX_GROUPS) groups.set(key, group);
  return group;
}
