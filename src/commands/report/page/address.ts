import { type Child, el } from "./dom.js";
import { placeInView, scrollToPlace } from "./scroll.js";

/** What the reader has opened, chosen and scrolled to is kept in the address, so that Reload, Back and a link keep it. */

export type Changes = Readonly<Record<string, string | number | null>>;

/** Browsers refuse to change the address more than about ten times a second. */
const WRITE_EVERY_MS = 120;
/** Marks the entries of the history that this page has shown. An address that was just pasted has no mark. */
const VISITED = "visited";
const TOP = { at: null, below: null };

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
  history.replaceState(VISITED, "", `#${state}`);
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
  state = changed(placeInView());
  history.replaceState(VISITED, "", `#${state}`);
  history.pushState(VISITED, "", `#${state}`);
}

/** A link to another view. It opens at its top, unless `changes` names an element as `at`. */
export function viewLink(changes: Changes, content: Child): HTMLAnchorElement {
  const target = (): URLSearchParams => changed({ ...TOP, ...changes });
  const link = el("a", { class: "link", href: `#${target()}` }, content);
  // A link that is copied, or opened in a new tab, takes along what has been chosen since it was drawn.
  for (const type of ["pointerdown", "focus"])
    link.addEventListener(type, () => link.setAttribute("href", `#${target()}`));
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    startStep();
    state = target();
    render();
  });
  return link;
}

/** Draws the page now, and whenever the address leads somewhere else. */
export function followAddress(draw: () => void): void {
  let isArriving = false;
  render = () => {
    const [at, [below = 0]] = [recall("at"), recallNumbers("below")];
    isArriving = true;
    draw();
    remember({});
    // The timeline has its height only once its chart is drawn.
    requestAnimationFrame(() => {
      scrollToPlace(at, below);
      isArriving = false;
    });
  };
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => isArriving || remember(placeInView()));
  addEventListener("popstate", (event) => {
    const theme = recall("theme");
    state = fromAddress();
    // The theme is the reader's taste, and no step that Back should undo.
    if (event.state === VISITED) state = changed({ theme });
    render();
  });
  render();
}
