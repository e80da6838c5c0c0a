export type Child = Node | string | null | undefined | false;

/** An element. Strings become text nodes, so nothing from a log is ever parsed as markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: string | Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) element.setAttribute(name, value);
  fill(element, children);
  return element;
}

export function fill(element: Element, children: readonly Child[]): void {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
}

export function button(
  label: string,
  act: () => void,
  attributes: string | Record<string, string> = {},
): HTMLButtonElement {
  const element = el("button", attributes, label);
  element.addEventListener("click", act);
  return element;
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return el("section", { id: title.toLowerCase().replaceAll(" ", "-") }, el("h2", {}, title), ...children);
}

/** A table that scrolls sideways where it must. A heading that starts with ">" is that of a column of figures. */
export function table(headings: readonly string[], rows: readonly (readonly Child[])[]): HTMLElement {
  const align = (column: number): string => (headings[column]?.startsWith(">") ? "figure" : "");
  const head = el("tr", {}, ...headings.map((text, column) => el("th", align(column), text.replace(/^>/, ""))));
  const body = el("tbody");
  for (const cells of rows) body.append(el("tr", {}, ...cells.map((cell, column) => el("td", align(column), cell))));
  return el("div", { class: "card scroll", tabindex: "0" }, el("table", {}, el("thead", {}, head), body));
}

/** Fills a list with its first `shown` items, and returns a button that adds the others, if there are any. */
export function fillSome<Item>(
  list: HTMLElement,
  items: readonly Item[],
  draw: (item: Item, index: number) => HTMLElement,
  { shown, label }: { shown: number; label: (rest: number) => string },
): HTMLElement | null {
  fill(list, items.slice(0, shown).map(draw));
  if (items.length <= shown) return null;
  const more = button(
    label(items.length - shown),
    () => {
      for (const [index, item] of items.entries()) if (index >= shown) list.append(draw(item, index));
      list.children[shown]?.querySelector<HTMLElement>("summary, button, a")?.focus();
      more.remove();
    },
    "more",
  );
  return more;
}

export function meter(share: number, tone: string): HTMLElement {
  const bar = el("span", tone);
  bar.style.width = `${share * 100}%`;
  return el("span", { class: "meter", "aria-hidden": "true" }, bar);
}

export function legend(items: Readonly<Record<string, string>>): HTMLElement {
  return el("ul", "legend", ...Object.entries(items).map(([tone, label]) => el("li", {}, el("i", tone), label)));
}
