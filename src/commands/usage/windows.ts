import type { Environment } from "../../core/environment.js";
import { candidatesSince } from "../../diagnosis/reading/scope.js";
import { type ReadingOptions, readSpend } from "../../diagnosis/reading/sessions.js";
import { keyOfSession, listSessions } from "../../sessions/select.js";
import { billedResponses } from "../../spend/billed.js";
import { type Billed, type KeyOf, WINDOW_MS } from "../../spend/sums.js";
import { distinctBy, groupBy } from "../../util/collections.js";
import { DAY_MS, HOUR_MS, isoTime } from "../../util/format.js";

/** Where a window starts depends on every request since the last pause of five hours, in any workspace. */

/** Nearly everyone pauses within this time. */
const LOOK_BACK_MS = 3 * DAY_MS;

export interface Windows {
  keyOf: KeyOf;
  /** Every response in these windows, whether or not it is in scope. */
  whole: Billed;
}

/** By agent, in order. Each agent has its own allowance. */
function requestTimes(billed: Billed): Map<string, number[]> {
  const byAgent = groupBy([...billed], ([{ session }]) => session.runtime);
  return new Map(
    [...byAgent].map(([agent, own]) => [
      agent,
      own.flatMap(([, rows]) => rows.flatMap(({ time }) => time ?? [])).sort((a, b) => a - b),
    ]),
  );
}

/** Whether a window is sure to start between these times, whatever came before. */
function pausesBetween(times: readonly number[], from: number, to: number): boolean {
  return times.some((time, index) => time <= to && time - (times[index - 1] ?? from) >= WINDOW_MS);
}

/** The key of the window of each hour that has a request. A window starts at the full hour before its first request. */
function keysByHour(agent: string, times: readonly number[]): Map<number, string> {
  const keys = new Map<number, string>();
  let start = -Infinity;
  for (const hour of new Set(times.map((time) => Math.floor(time / HOUR_MS)))) {
    if (hour * HOUR_MS >= start + WINDOW_MS) start = hour * HOUR_MS;
    keys.set(hour, `${isoTime(start)} ${agent}`);
  }
  return keys;
}

export interface RecordedAllowance {
  limit?: string;
  window_minutes: number;
  used_percent: number;
  resets_at: string | null;
}

/** For each window, the highest use of each limit that the agent recorded within it, the shortest limit first. */
export function allowancesIn({ keyOf, whole }: Windows): Map<string | undefined, RecordedAllowance[]> {
  const readings = [...whole.keys()]
    .flatMap((member) =>
      member.facts.profile.allowances.map((one) => ({ ...one, key: keyOf(member, { time: one.time, service: {} }) })),
    )
    .sort((a, b) => a.windowMinutes - b.windowMinutes || b.usedPercent - a.usedPercent);
  const highest = distinctBy(readings, (one) => `${one.key} ${one.limit} ${one.windowMinutes}`);
  return new Map(
    [...groupBy(highest, ({ key }) => key)].map(([key, own]) => [
      key,
      own.map(({ limit, windowMinutes, usedPercent, resetsAt }) => ({
        limit,
        window_minutes: windowMinutes,
        used_percent: usedPercent,
        resets_at: isoTime(resetsAt),
      })),
    ]),
  );
}

/** The five-hour windows that these responses fall in, as the whole store shows them. */
export async function windowsAround(billed: Billed, options: ReadingOptions, env: Environment): Promise<Windows> {
  const members = [...billed.keys()];
  const firsts = [...requestTimes(billed)].flatMap(([agent, [first]]) => (first === undefined ? [] : { agent, first }));
  const paths = new Set(members.map(({ session }) => session.path));
  const { sessions } = listSessions(env);
  // A log from elsewhere has nothing to do with this machine's allowance.
  const agents = new Set(sessions.filter(({ path }) => paths.has(path)).map(({ runtime }) => runtime));
  const known = new Set(members.map(({ session }) => keyOfSession(session)));
  const others = sessions.filter((one) => agents.has(one.runtime) && !known.has(keyOfSession(one)));
  const billedSince = async (from: number): Promise<Billed> => {
    const { members: around } = await readSpend(candidatesSince(others, from), options, env);
    return billedResponses([...members, ...around], from);
  };

  const from = Math.min(...firsts.map(({ first }) => first)) - LOOK_BACK_MS;
  const recent = await billedSince(from);
  const recentTimes = requestTimes(recent);
  const isEnough = firsts.every(({ agent, first }) => pausesBetween(recentTimes.get(agent) ?? [], from, first));
  const whole = isEnough ? recent : await billedSince(-Infinity);
  const keys = new Map(
    [...(isEnough ? recentTimes : requestTimes(whole))].map(([agent, times]) => [agent, keysByHour(agent, times)]),
  );
  const keyOf: KeyOf = ({ session }, { time }) =>
    time === null ? undefined : keys.get(session.runtime)?.get(Math.floor(time / HOUR_MS));
  return { keyOf, whole };
}
