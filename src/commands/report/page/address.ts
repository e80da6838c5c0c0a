import { type Child, el } from "./dom.js";

/** What the reader has opened, chosen and zoomed to is kept in the address, so that Reload, Back and a link keep it. */

type Changes = Readonly<Record<string, string | number | null>>;

/** Browsers refuse to change the address more than about ten times a second. */
const WRITE_EVERY_MS = 120;

const fromAddress = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

let state = fromAddress();
let resting: number | undefined;
let render = (): void => {};

function changed(changes: Changes): URLSearchParams {
  const next = new URLSearchParams(state);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === "") next.delete(key);
    else next.set(key, String(value));
  }
  return next;
}

function write(): void {
  resting = undefined;
  if (String(fromAddress()) === String(state)) return;
  history.replaceState(null, "", `#${state}`);
  resting = setTimeout(write, WRITE_EVERY_MS);
}

export const recall = (key: string): string => state.get(key) ?? "";

/** Anyone can edit an address, so this is empty unless all are numbers. */
export function recallNumbers(key: string): number[] {
  const numbers = recall(key).split("_").map(Number.parseFloat);
  return numbers.every(Number.isFinite) ? numbers : [];
}

export function remember(changes: Changes): void {
  state = changed(changes);
  if (resting === undefined) write();
}

/** Back will return to how things stand now. */
export function startStep(): void {
  history.replaceState(null, "", `#${state}`);
  history.pushState(null, "", `#${state}`);
}

/** A link to another view. `arrive` scrolls it to where the reader should begin. */
export function viewLink(changes: Changes, content: Child, arrive = (): void => scrollTo(0, 0)): HTMLAnchorElement {
  const link = el("a", { class: "link", href: `#${changed(changes)}` }, content);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    startStep();
    state = changed(changes);
    write();
    render();
    arrive();
  });
  return link;
}

/** Draws the page now, and whenever the address leads somewhere else. */
export function followAddress(draw: () => void): void {
  render = draw;
  addEventListener("popstate", () => {
    state = fromAddress();
    draw();
  });
  draw();
}
