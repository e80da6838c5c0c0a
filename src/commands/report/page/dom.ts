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

/** A heading that starts with ">" is that of a column of figures. A phone shows each cell with its heading. */
export function tableRow(headings: readonly string[], cells: readonly Child[]): HTMLElement {
  const cell = (content: Child, column: number): HTMLElement =>
    el("td", { class: alignment(headings[column]), "data-heading": wording(headings[column]) }, content);
  return el("tr", {}, ...cells.map(cell));
}

const alignment = (heading = ""): string => (heading.startsWith(">") ? "figure" : "");
const wording = (heading = ""): string => heading.replace(/^>/, "");

export function table(headings: readonly string[], body: HTMLElement, ...after: Child[]): HTMLElement {
  const head = el("tr", {}, ...headings.map((text) => el("th", alignment(text), wording(text))));
  return el("div", { class: "card scroll", tabindex: "0" }, el("table", {}, el("thead", {}, head), body), ...after);
}

export function select(
  label: string,
  unset: string,
  options: readonly (readonly [value: string, text: string])[],
): HTMLSelectElement {
  const option = ([value, text]: readonly [string, string]): HTMLElement => el("option", { value }, text);
  return el("select", { "aria-label": label }, option(["", unset]), ...options.map(option));
}

export function meter(share: number, tone: string): HTMLElement {
  const bar = el("span", tone);
  bar.style.width = `${share * 100}%`;
  return el("span", { class: "meter", "aria-hidden": "true" }, bar);
}

export function legend(items: Readonly<Record<string, string>>): HTMLElement {
  return el("ul", "legend", ...Object.entries(items).map(([tone, label]) => el("li", {}, el("i", tone), label)));
}

/** One entry of a `dl`. */
export const field = (name: string, ...content: Child[]): HTMLElement[] => [
  el("dt", {}, name),
  el("dd", {}, ...content),
];
