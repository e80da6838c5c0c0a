import { recall, remember } from "./address.js";
import { button, select } from "./dom.js";

export interface Order<Item> {
  heading: string;
  /** Null comes last in either direction. */
  value(item: Item): number | string | null;
  /** A column of figures is first sorted from the largest. */
  isFigure?: boolean;
}

/** Sorts a list by one of its columns, at first by `usual`. The address keeps the choice under `key`. */
export class Sorter<Item> {
  /** For a phone, which has no room for headings. */
  readonly menu: HTMLSelectElement;
  readonly #key: string;
  readonly #orders: readonly Order<Item>[];
  readonly #usual: Order<Item>;
  readonly #onChange: () => void;

  constructor(key: string, label: string, usual: Order<Item>, orders: readonly Order<Item>[], onChange: () => void) {
    [this.#key, this.#usual, this.#orders, this.#onChange] = [key, usual, orders, onChange];
    const nameOf = ({ heading }: Order<Item>): string => `By ${heading.toLowerCase()}`;
    const others = orders.filter((order) => order !== usual);
    this.menu = select(
      label,
      nameOf(usual),
      others.map((order) => [order.heading, nameOf(order)]),
    );
    this.menu.addEventListener("input", () => this.#set(this.menu.value, false));
  }

  get order(): Order<Item> {
    return this.#orders.find(({ heading }) => heading === recall(this.#key)) ?? this.#usual;
  }

  get #isReversed(): boolean {
    return recall(`${this.#key}-reverse`) === "1";
  }

  /** As `aria-sort` takes it. */
  directionOf(order: Order<Item>): "none" | "ascending" | "descending" {
    if (order !== this.order) return "none";
    return Boolean(order.isFigure) === this.#isReversed ? "ascending" : "descending";
  }

  heading(order: Order<Item>): HTMLButtonElement {
    return button(order.heading, () =>
      this.#set(order === this.#usual ? "" : order.heading, order === this.order && !this.#isReversed),
    );
  }

  /** Items that are equal keep their order. */
  sorted(items: readonly Item[]): Item[] {
    const { order } = this;
    const descending = this.directionOf(order) === "descending";
    this.menu.value = order === this.#usual ? "" : order.heading;
    return items.toSorted((one, other) => {
      const [a, b] = [order.value(one), order.value(other)];
      if (a === b) return 0;
      if (a === null || b === null) return a === null ? 1 : -1;
      return a > b === descending ? -1 : 1;
    });
  }

  #set(heading: string, reverse: boolean): void {
    remember({ [this.#key]: heading, [`${this.#key}-reverse`]: reverse ? 1 : null });
    this.#onChange();
  }
}
