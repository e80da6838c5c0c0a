/** Figures as people read them. None of these depends on the locale. */

export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;
/** A shorter loss of time is not shown. */
export const NOTICEABLE_MS = 1000;

export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(?:\d{3}){1,7}$)/g, ",");
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

function scaled(value: number, units: readonly string[]): string {
  const step = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, value * 1.0005)) / 3));
  const amount = value / 1000 ** step;
  return `${amount.toFixed(step > 0 && amount < 10 ? 1 : 0)}${units[step]}`;
}

export function formatTokens(count: number): string {
  return scaled(count, ["", "k", "M", "B"]);
}

export function formatBytes(bytes: number): string {
  return scaled(bytes, [" B", " kB", " MB", " GB", " TB"]);
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.round(seconds / 60);
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (seconds < 120) return `${seconds} s`;
  if (minutes < 120) return `${minutes} min`;
  return minutes < 2880 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
}

export function formatMoney(usd: number): string {
  return usd > 0 && usd < 0.005 ? "under $0.01" : `$${usd.toFixed(2)}`;
}

/** A sum of which some parts have no known price. */
export const formatLeast = (usd: number): string => `${formatMoney(usd)} or more`;

/** RFC 3339 in UTC, or null for a time that is unknown or out of range. */
export function isoTime(time: number | null | undefined): string | null {
  return time === null || time === undefined || !(Math.abs(time) < 2.5e14) ? null : new Date(time).toISOString();
}

/** The ISO year and week, as in 2026-W09. A week belongs to the year of its Thursday. */
export function isoWeek(now: number): string {
  const today = new Date(now);
  const day = Date.UTC(today.getFullYear(), today.getMonth(), today.getDate());
  const thursday = new Date(day + (4 - (today.getDay() || 7)) * DAY_MS);
  const year = thursday.getUTCFullYear();
  const week = Math.floor((thursday.getTime() - Date.UTC(year, 0, 1)) / (7 * DAY_MS)) + 1;
  return `${year}-W${String(week).padStart(2, "0")}`;
}

export function abbreviateHome(path: string, home: string): string {
  const inside = home.length > 1 && path.startsWith(home) && /^(?:[/\\]|$)/.test(path.slice(home.length));
  return inside ? `~${path.slice(home.length)}` : path;
}

export const formatTimes = (count: number): string => (count === 1 ? "once" : plural(count, "time"));
