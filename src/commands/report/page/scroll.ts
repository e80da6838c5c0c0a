/** The place in view, as the id of an element and the pixels below its top, so that it holds on another screen too. */

/** The filter may cover the top of the screen, and an element leaves room for it. */
const topOf = (element: Element): number =>
  element.getBoundingClientRect().top - (Number.parseFloat(getComputedStyle(element).scrollMarginTop) || 0);

export function placeInView(): { at: string | null; below: number | null } {
  const passed = [...document.querySelectorAll("main [id]")].findLast((element) => topOf(element) < 1);
  return { at: passed?.id ?? null, below: Math.round(passed ? -topOf(passed) : scrollY) || null };
}

export function scrollToPlace(at: string, below: number): void {
  const element = document.getElementById(at);
  scrollTo(0, (element ? scrollY + topOf(element) : 0) + (element || !at ? below : 0));
}
