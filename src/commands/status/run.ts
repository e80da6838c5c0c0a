import { agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Listing, Unreadable } from "../../core/session.js";
import { judge } from "../../diagnosis/diagnose.js";
import { surroundingsOf } from "../../diagnosis/incidents.js";
import { ratesOfAll, responsesMadeBy } from "../../diagnosis/reading/billing.js";
import { outrunIn } from "../../diagnosis/reading/outrun.js";
import { distinctSessions } from "../../diagnosis/reading/scope.js";
import { type ReadingOptions, readSessions, requireReadable } from "../../diagnosis/reading/sessions.js";
import { priceWarnings } from "../../prices/own-prices.js";
import { type Activity, activityOf } from "../../sessions/activity.js";
import { parentIdOf, topmost, withDescendants } from "../../sessions/relatives.js";
import { childFinder, familyOf, listSessions, selectSessions } from "../../sessions/select.js";
import { spendOf } from "../../spend/billed.js";
import { byText } from "../../util/collections.js";
import { isoTime } from "../../util/format.js";
import { candidates } from "./candidates.js";
import { isInPresentTurn, rowOf, type SessionStatus, STATES } from "./row.js";

export interface StatusOptions extends Pick<ReadingOptions, "cache"> {
  /** Sessions to show whether or not they run. By default, every running session is shown. */
  selectors?: readonly string[];
}

export interface Status {
  /** Sessions that need the user come first. */
  sessions: SessionStatus[];
  /** Logs, folders and runbooks that could not be read. */
  unreadable: Unreadable[];
  checked_at: string | null;
  warnings?: string[];
}

/** Where the owner is only guessed, an idle session counts as left once a later session began in its workspace. */
function wasLeft({ session, facts }: DiagnosedSession, { doing, since }: Activity, roots: DiagnosedSession[]): boolean {
  const isLater = (other: DiagnosedSession): boolean =>
    other.session.runtime === session.runtime &&
    other.facts.profile.workspace === facts.profile.workspace &&
    (other.facts.profile.startedAt ?? 0) > since;
  return doing === "idle" && agentNamed(session.runtime).store.guessesOwner === true && roots.some(isLater);
}

function selected(selectors: readonly string[], env: Environment): Listing {
  return { sessions: selectors.flatMap((selector) => selectSessions(selector, env)), unreadable: [] };
}

/** What each running session is doing at `env.now`. */
export async function status(env: Environment, { selectors = [], cache }: StatusOptions = {}): Promise<Status> {
  const stored = selectors.length === 0 ? listSessions(env, { topLevel: true }) : undefined;
  const listing = stored ? candidates(stored, env) : selected(selectors, env);
  const childrenOf = childFinder(env);
  const sessions = distinctSessions(listing.sessions.flatMap((session) => familyOf(session, env, childrenOf)));
  const reading = await readSessions(sessions, { cache, growing: true }, env);
  if (!stored) requireReadable(reading);
  const surroundings = surroundingsOf(env);
  const roots = topmost(reading.members).filter((root) => !stored || parentIdOf(root) === undefined);
  const shown = roots
    .map((root) => ({ root, activity: activityOf(root, surroundings) }))
    .filter(({ root, activity }) => !stored || !(activity.doing === "ended" || wasLeft(root, activity, roots)));
  const members = shown.flatMap(({ root }) => withDescendants(root));
  const billed = await responsesMadeBy(members, { cache, stored: stored?.sessions }, env);
  const ratesOf = await ratesOfAll(billed, { cache }, env);
  const rows: SessionStatus[] = [];
  for (const { root, activity } of shown) {
    const judged = await judge(withDescendants(root), reading, env, { keep: isInPresentTurn });
    rows.push(rowOf(root, activity, judged, spendOf(judged.members, billed, ratesOf)));
  }
  const longestFirst = byText(({ since }: SessionStatus) => since ?? "");
  return {
    sessions: rows.sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state) || longestFirst(a, b)),
    unreadable: [...outrunIn(members), ...reading.unreadableRunbooks, ...listing.unreadable, ...reading.unreadable],
    checked_at: isoTime(env.now),
    warnings: await priceWarnings(env),
  };
}
