import { DAY_MS, isoTime } from "../../../util/format.js";
import type { SessionReport } from "../data.js";

const LONG_PAUSE_MS = 10 * 60_000;
/** All pauses together take at most this much of the active time's width, and one of them a tenth of that. */
const PAUSES_SHARE = 0.3;

/** The index of the last value that is at most `value`, or 0. */
export function floorIndex(length: number, valueAt: (index: number) => number, value: number): number {
  let [low, high] = [0, length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (valueAt(middle) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

function interpolate(from: readonly number[], to: readonly number[], value: number): number {
  const index = floorIndex(from.length - 1, (at) => from[at] ?? 0, value);
  const origin = from[index] ?? 0;
  const image = to[index] ?? 0;
  const slope = ((to[index + 1] ?? 0) - image) / ((from[index + 1] ?? 0) - origin || 1);
  return image + (value - origin) * slope;
}

/** Maps times to places on the axis. Long pauses are folded, so that a session resumed next week still fits. */
export class Clock {
  readonly pauses: { from: number; to: number; ms: number }[] = [];
  readonly #times: number[] = [];
  readonly #places: number[] = [];
  readonly #timed: boolean;

  constructor({ lanes, timed }: SessionReport) {
    const moments = Float64Array.from(
      lanes.flatMap(({ marks, requests }) => [
        ...marks.flatMap(([, start, duration]) => [start, start + duration]),
        ...requests.map(([time]) => time),
      ]),
    ).sort();
    const first = moments[0] ?? 0;
    const last = Math.max(moments.at(-1) ?? 0, first + 1);
    const gaps: [number, number][] = [];
    moments.forEach((time, index) => {
      const before = moments[index - 1] ?? time;
      if (time - before > LONG_PAUSE_MS) gaps.push([before, time]);
    });
    const active = Math.max(1000, last - first - gaps.reduce((total, [from, to]) => total + to - from, 0));
    const widest = (active * PAUSES_SHARE) / Math.max(10, gaps.length);
    let folded = first;
    this.#anchor(first, 0);
    for (const [from, to] of gaps) {
      const place = from - folded;
      const width = Math.min(widest, to - from);
      this.#anchor(from, place);
      this.#anchor(to, place + width);
      this.pauses.push({ from: place, to: place + width, ms: to - from });
      folded += to - from - width;
    }
    this.#anchor(last + 1, last + 1 - folded);
    this.#timed = timed;
  }

  get length(): number {
    return this.#places.at(-1) ?? 1;
  }

  place(time: number): number {
    return interpolate(this.#times, this.#places, time);
  }

  /** The time at a place, as finely as ticks that lie `step` apart need. */
  label(place: number, step = 1000): string {
    const text = this.#timed ? isoTime(interpolate(this.#places, this.#times, place)) : null;
    if (!text) return "";
    const time = text.slice(11, step >= 60_000 ? 16 : step >= 1000 ? 19 : step >= 100 ? 21 : 23);
    const spansDays = (this.#times.at(-1) ?? 0) - (this.#times[0] ?? 0) > DAY_MS;
    return spansDays ? `${text.slice(5, 10)} ${time}` : time;
  }

  #anchor(time: number, place: number): void {
    this.#times.push(time);
    this.#places.push(place);
  }
}
