/** A finger that moves less than this is tapping. */
const TAP_PIXELS = 8;
/** Two fingers count as at least this far apart, so that a pinch along the other axis does not jump. */
const LEAST_SPREAD = 40;

export interface Range {
  min: number;
  max: number;
}

/** One finger pans and two zoom: what was under the fingers stays under them. The mouse is left to the chart. */
export function followFingers(surface: HTMLElement, range: () => Range, show: (range: Range) => void): void {
  const fingers = new Map<number, number>();
  const grip = (): { centre: number; spread: number } => {
    const [first = 0, second = first] = fingers.values();
    const centre = (first + second) / 2 - surface.getBoundingClientRect().left;
    return { centre, spread: Math.max(LEAST_SPREAD, Math.abs(first - second)) };
  };
  let start = { centre: 0, spread: 1, min: 0, max: 1, moved: false };
  const regrip = (): void => {
    start = { ...grip(), ...range(), moved: fingers.size > 1 };
  };

  surface.addEventListener("pointerdown", ({ pointerType, pointerId, clientX }) => {
    if (pointerType !== "touch") return;
    fingers.set(pointerId, clientX);
    regrip();
  });
  surface.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (!fingers.has(pointerId)) return;
    fingers.set(pointerId, clientX);
    const { centre, spread } = grip();
    start.moved ||= Math.abs(centre - start.centre) > TAP_PIXELS;
    if (!start.moved) return;
    const before = start.max - start.min;
    const span = (before * start.spread) / spread;
    const min = start.min + (before * start.centre - span * centre) / surface.clientWidth;
    show({ min, max: min + span });
  });
  for (const type of ["pointerup", "pointercancel"] as const)
    surface.addEventListener(type, ({ pointerId }) => fingers.delete(pointerId) && regrip());
}
