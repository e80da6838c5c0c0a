import { recall, remember } from "./address.js";
import { button, fill } from "./dom.js";

/** Lists that open. Each has a name without "_", by which the address keeps it open. */

/** A session's lists close when another session is opened, and those of the page of many do not. */
const addressKey = (): string => (recall("session") ? "shown" : "open");
const openLists = (): string[] => recall(addressKey()).split("_").filter(Boolean);

export const isOpen = (name: string): boolean => openLists().includes(name);

export function setOpen(name: string, open = true): void {
  const others = openLists().filter((one) => one !== name);
  remember({ [addressKey()]: (open ? [...others, name] : others).join("_") });
}

interface Options {
  name: string;
  shown: number;
  label(rest: number): string;
}

/** Fills a list with its first `shown` items, and returns a button that adds the others, if there are any. */
export function fillSome<Item>(
  list: HTMLElement,
  items: readonly Item[],
  draw: (item: Item, index: number) => HTMLElement,
  { name, shown, label }: Options,
): HTMLElement | null {
  const isWhole = items.length <= shown || isOpen(name);
  fill(list, (isWhole ? items : items.slice(0, shown)).map(draw));
  if (isWhole) return null;
  const showRest = (): void => {
    setOpen(name);
    for (const [index, item] of items.entries()) if (index >= shown) list.append(draw(item, index));
    list.children[shown]?.querySelector<HTMLElement>("summary, button, a")?.focus({ preventScroll: true });
    more.remove();
  };
  const more = button(label(items.length - shown), showRest, "more");
  return more;
}
