import { UsageError } from "../core/errors.js";
import { DAY_MS } from "./format.js";

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^ns$/, 1e-6],
  [/^[uµμ]s$/, 1e-3],
  [/^ms$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, DAY_MS],
  [/^(w|wks?|weeks?)$/, 7 * DAY_MS],
  [/^(mo|months?)$/, 30 * DAY_MS],
  [/^(y|yrs?|years?)$/, 365 * DAY_MS],
];
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const AMOUNT = /(\d+(?:\.\d*)?|\.\d+) ?([a-zµμ]+)(?:,? (?:and )?)?/gy;
const YEAR_FIRST =
  /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?:[t ](\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(z|utc|[+-]\d\d:?\d\d)?)?$/;
const NAMED_MONTH =
  /^(?:(\d{1,2})(?:st|nd|rd|th)?[ -]([a-z]{3,9})|([a-z]{3,9})\.? (\d{1,2})(?:st|nd|rd|th)?)(?:,?[ -](\d{4}))?$/;

function durationMs(text: string): number | undefined {
  const amounts = text
    .replace(/ ago$/, "")
    .replace(/^(?:last |past )(?=\d)/, "")
    .replace(/^(?:an?|last|past) /, "1 ");
  let total = 0;
  let length = 0;
  for (const [whole, amount, unit] of amounts.matchAll(AMOUNT)) {
    const size = UNITS.find(([name]) => name.test(unit ?? ""))?.[1];
    if (size === undefined) return undefined;
    total += Number(amount) * size;
    length += whole.length;
  }
  return length > 0 && length === amounts.length ? total : undefined;
}

function localDay(year: number, month: number, day: number): Date | undefined {
  const date = new Date(year, month - 1, day);
  return date.getMonth() === month - 1 && date.getDate() === day ? date : undefined;
}

function yearFirstDate(text: string): number | undefined {
  const match = YEAR_FIRST.exec(text);
  if (!match) return undefined;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match.slice(1, 7).map((n) => Number(n ?? 0));
  const date = localDay(year, month, day);
  if (!date || hour > 23 || minute > 59 || second >= 61) return undefined;
  const zone = match[7]?.replace(":", "");
  if (!zone) return date.setHours(hour, minute, 0, second * 1000);
  const minutesEast = /\d/.test(zone) ? Number(zone.slice(0, 3)) * 60 + Number(zone[0] + zone.slice(3)) : 0;
  return Date.UTC(year, month - 1, day, hour, minute - minutesEast, 0, second * 1000);
}

function namedMonthDate(text: string, now: number): number | undefined {
  const match = NAMED_MONTH.exec(text);
  if (!match) return undefined;
  const month = MONTHS.indexOf((match[2] ?? match[3] ?? "").slice(0, 3)) + 1;
  const dayIn = (year: number): number | undefined => localDay(year, month, Number(match[1] ?? match[4]))?.getTime();
  if (match[5]) return dayIn(Number(match[5]));
  const thisYear = new Date(now).getFullYear();
  return [dayIn(thisYear), dayIn(thisYear - 1)].find((time) => time !== undefined && time <= now);
}

/** The moment that a `--since` value names. Dates without a zone are local. */
export function parseSince(value: string, now: number): number {
  const text = value.trim().toLowerCase().replace(/\s+/g, " ");
  const midnight = new Date(new Date(now).setHours(0, 0, 0, 0));
  if (text === "today") return midnight.getTime();
  if (text === "yesterday") return midnight.setDate(midnight.getDate() - 1);
  const duration = durationMs(text);
  const time = duration === undefined ? (yearFirstDate(text) ?? namedMonthDate(text, now)) : now - duration;
  if (time !== undefined) return time;
  const cause = /^\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}$/.test(text) ? "does not put the year first" : "is not a time";
  throw new UsageError(
    `--since "${value}" ${cause}. Use a duration (90m, 1h30m, 7d) or a date (2026-03-31, yesterday).`,
  );
}
