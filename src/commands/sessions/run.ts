import type { SessionDescription } from "../../agents/registry.js";
import { agentsIn, inspectionOf } from "../../agents/registry.js";
import { detailsOf } from "../../core/details.js";
import type { Environment } from "../../core/environment.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { bySeverity } from "../../core/finding.js";
import { modelsIn } from "../../core/ledger.js";
import type { Session } from "../../core/session.js";
import { occurrencesIn } from "../../diagnosis/diagnose.js";
import { withoutSymptoms } from "../../diagnosis/findings.js";
import { type Occurrence, sessionOf } from "../../diagnosis/occurrence.js";
import { candidatesSince, formerWorkspace, lastActivityOf } from "../../diagnosis/reading/scope.js";
import { type ReadingOptions, readSessions } from "../../diagnosis/reading/sessions.js";
import { namesFile } from "../../figures/files.js";
import { markedChildren } from "../../sessions/outline.js";
import { firstWordsOf } from "../../sessions/pointed.js";
import { presentWorkspaceOf } from "../../sessions/present-workspace.js";
import { childFinder } from "../../sessions/select.js";
import { folderNamed, isInside, seenFrom, workingFolderOf } from "../../sessions/workspace.js";
import { groupBy } from "../../util/collections.js";
import { isoTime } from "../../util/format.js";
import { type ListingOptions, listBucket, rowsOf } from "./listing.js";
import { rowOf, type SessionRow, type Sessions } from "./row.js";
import { matchesSearch, type TextSearch } from "./search.js";

const LONGEST_TITLE = 120;

export interface SessionsOptions extends ListingOptions, TextSearch, ReadingOptions {
  /** A file that a call names: its path, or the end of its path. */
  file?: string;
  /** Only the sessions of this folder, or of one inside it. */
  workspace?: string;
  quotes?: boolean;
}

function summaryOf(
  { session, facts }: DiagnosedSession,
  children: readonly { helper?: boolean }[],
): SessionDescription {
  const { profile, lastRun, coverage } = facts;
  const parentId = session.parentId ?? profile.parentId;
  return {
    started_at: isoTime(profile.startedAt),
    last_activity: null,
    models: [...new Set([...modelsIn(profile.ledger), ...(profile.model ? [profile.model] : [])])],
    turn_count: profile.answers,
    is_subagent: parentId !== undefined,
    parent_session_id: parentId,
    delegate_count: children.filter(({ helper }) => !helper).length,
    observer_count: 0,
    outcome: lastRun?.outcome === "open" ? "unfinished" : (lastRun?.outcome ?? "none"),
    workspace: profile.workspace,
    coverage,
  };
}

/** Asks the store for children, since not all have been read. The oldest sessions go first, so that the store is listed once. */
function childrenInStore(newestFirst: readonly DiagnosedSession[], env: Environment): Map<DiagnosedSession, Session[]> {
  const finder = childFinder(env);
  return new Map(
    newestFirst.toReversed().map((member) => {
      const helperIds = member.facts.links.filter(({ helper }) => helper).map(({ id }) => id);
      return [member, markedChildren(finder, member.session, { helperIds })];
    }),
  );
}

function worstOf(occurrences: readonly Occurrence[] = []): SessionRow["worst_finding"] {
  const [worst] = occurrences.toSorted(bySeverity);
  return worst ? { severity: worst.severity, category: worst.check.category, title: worst.check.title } : null;
}

/** A time at which at least `count` sessions were active, so that older logs need not be read. */
async function timeOfNewest(
  listed: readonly Session[],
  count: number,
  options: ReadingOptions,
  env: Environment,
): Promise<number> {
  const latest = listed.toSorted((a, b) => b.modifiedAt - a.modifiedAt).slice(0, count);
  const { members } = await readSessions(latest, options, env);
  const times = members.filter(({ session }) => latest.includes(session)).map(lastActivityOf);
  return times.length < count ? -Infinity : times.reduce((a, b) => Math.min(a, b));
}

/** Sessions by the last time in their logs, from the same cache as a diagnosis. */
export async function sessions(env: Environment, options: SessionsOptions): Promise<Sessions> {
  const { limit = Infinity, workspace, file, command, text } = options;
  const folder = workspace === undefined ? undefined : folderNamed(workspace, env);
  const listing = await listBucket(seenFrom(folder, env), options);

  const skipsOld =
    limit < listing.sessions.length && (options.since ?? workspace ?? file ?? command ?? text) === undefined;
  const from = skipsOld ? await timeOfNewest(listing.sessions, limit, options, env) : listing.from;
  const candidates = new Set(candidatesSince(listing.sessions, from).filter((one) => matchesSearch(one, options)));
  const { members, runbooks, unreadable } = await readSessions([...candidates], options, env);
  const matching = members
    .filter((member) => candidates.has(member.session) && lastActivityOf(member) >= from)
    .filter(
      (member) =>
        file === undefined || namesFile(detailsOf(member.facts).files, file, workingFolderOf(member), env.home),
    )
    .filter((member) => folder === undefined || isInside(presentWorkspaceOf(member), folder))
    .sort((a, b) => lastActivityOf(b) - lastActivityOf(a));
  const shown = new Map(matching.slice(0, limit).map((member) => [member.session, member]));
  const findings = groupBy(withoutSymptoms(await occurrencesIn([...shown.values()], runbooks, env)), sessionOf);
  const children = candidates.size < listing.sessions.length ? childrenInStore([...shown.values()], env) : undefined;
  const titles = new Map(agentsIn(env).map(({ name, store }) => [name, store.titles?.(env)]));

  const result = await rowsOf([...shown.keys()], listing, async (session) => {
    const member = shown.get(session);
    const inspection = await inspectionOf(session.runtime);
    const summary = inspection
      ? inspection.summary(session, env)
      : member && summaryOf(member, children?.get(member) ?? member.children);
    if (!summary || !member) return summary && rowOf(session, summary);
    return {
      ...rowOf(session, summary),
      last_activity: isoTime(lastActivityOf(member)),
      title:
        titles.get(session.runtime)?.get(session.id) ??
        member.facts.profile.title ??
        (options.quotes ? firstWordsOf(member, LONGEST_TITLE) : undefined) ??
        null,
      worst_finding: worstOf(findings.get(member)),
    };
  });
  const failures = unreadable.map(({ ref, path, error }) => {
    const id = listing.sessions.find((session) => session.ref === ref)?.id ?? ref;
    return { session_id: id, transcript_ref: ref, error: `cannot read ${path}: ${error}` };
  });
  const total = skipsOld ? listing.sessions.length - failures.length : matching.length;
  const moved_from = folder === undefined ? undefined : formerWorkspace(members, folder);
  return { ...result, elided: total - shown.size, unreadable: [...failures, ...result.unreadable], moved_from };
}
