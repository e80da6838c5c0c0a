import { isoTime } from "../../../util/format.js";
import { type Lane, LONG_PAUSE_MS } from "../data.js";

type Period = [from: number, to: number];

/** All pauses together take at most this much of the active time's width, and one of them a tenth of that. */
const PAUSES_SHARE = 0.3;

/** The index of the last value that is at most `value`, or 0. */
function floorIndex(length: number, valueAt: (index: number) => number, value: number): number {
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

/** When something was going on, in order. A call at work fills its time; a silence or a wait for the user does not. */
function busyPeriods(lanes: readonly Lane[]): Period[] {
  const periods: Period[] = [];
  for (const { marks, requests } of lanes) {
    for (const [time] of requests) periods.push([time, time]);
    for (const [kind, start, duration] of marks) {
      const end = start + duration;
      if (kind === "ask" || kind === "silence") periods.push([start, start], [end, end]);
      else periods.push([start, end]);
    }
  }
  return periods.sort(([a], [b]) => a - b);
}

/** Maps times to places on the axis. Long pauses are folded, so that a session resumed next week still fits. */
export class Clock {
  readonly pauses: { from: number; to: number; ms: number }[] = [];
  /** The start and the end of each stretch that is not folded. */
  readonly #times: number[] = [];
  readonly #places: number[] = [];
  readonly #timed: boolean;

  constructor(lanes: readonly Lane[], timed: boolean) {
    const periods = busyPeriods(lanes);
    const first = periods[0]?.[0] ?? 0;
    const gaps: Period[] = [];
    let last = first + 1;
    for (const [from, to] of periods) {
      if (from - last > LONG_PAUSE_MS) gaps.push([last, from]);
      last = Math.max(last, to);
    }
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

  /** The places of the whole multiples of `step` on the clock, at least `apart` from each other. A fold has none. */
  ticks(min: number, max: number, step: number, apart: number): number[] {
    const ticks: number[] = [];
    for (let index = 0; this.#timed && index < this.#times.length; index += 2) {
      const [from = 0, to = 0] = this.#times.slice(index, index + 2);
      const shift = from - (this.#places[index] ?? 0);
      const last = Math.min(to, max + shift);
      for (let time = Math.ceil(Math.max(from, min + shift) / step) * step; time <= last; time += step)
        if (time - shift >= (ticks.at(-1) ?? -Infinity) + apart) ticks.push(time - shift);
    }
    return ticks;
  }

  timeAt(place: number): number {
    return Math.round(interpolate(this.#places, this.#times, Math.min(this.length, Math.max(0, place))));
  }

  /** A time, as finely as ticks that lie `step` apart need. Empty if the log has no times. */
  label(time: number, step = 1000): string {
    const text = this.#timed ? isoTime(time) : null;
    if (!text) return "";
    const clock = text.slice(11, step >= 60_000 ? 16 : step >= 1000 ? 19 : step >= 100 ? 21 : 23);
    const [firstDay, lastDay] = [0, -1].map((index) => isoTime(this.#times.at(index))?.slice(0, 10));
    return firstDay === lastDay ? clock : `${text.slice(5, 10)} ${clock}`;
  }

  #anchor(time: number, place: number): void {
    this.#times.push(time);
    this.#places.push(place);
  }
}
