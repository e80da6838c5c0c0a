import { agentNamed } from "../../agents/registry.js";
import type { Agent } from "../../core/agent.js";
import { FORMAT_VERSION_KIND } from "../../core/coverage.js";
import type { Member } from "../../core/facts.js";
import type { Unreadable } from "../../core/session.js";
import { shortLine } from "../../privacy/gate.js";
import { isMisread } from "../../sessions/misread.js";
import { groupBy } from "../../util/collections.js";
import { formatCount, plural } from "../../util/format.js";
import { mergedCounts, sumOf } from "../../util/tally.js";
import { isOlder, versionIn } from "../../util/versions.js";

/** An agent has outrun us when it writes what this release cannot read. A few new kinds of record are normal. */

const KINDS_NAMED = 4;
const LONGEST_KINDS = 160;

const formatVersionOf = ({ facts }: Member): string | undefined =>
  Object.keys(facts.coverage.unknown_kinds).find((kind) => kind.startsWith(FORMAT_VERSION_KIND));

function newVersionOf({ facts }: Member, { majorVersion }: Agent): string | undefined {
  const version = versionIn(facts.profile.version ?? "");
  return majorVersion !== undefined && version && !isOlder(version, `${majorVersion + 1}.0`) ? version : undefined;
}

function unknownRecordsOf(members: readonly Member[]): string {
  const counts = mergedCounts(members.map(({ facts }) => facts.coverage.unknown_kinds));
  const records = members.reduce((sum, { facts }) => sum + facts.coverage.records, 0);
  const kinds = Object.entries(counts).sort(([, a], [, b]) => b - a);
  const named = kinds.slice(0, KINDS_NAMED).map(([kind]) => kind);
  const list = shortLine([...named, ...(kinds.length > KINDS_NAMED ? ["…"] : [])].join(", "), LONGEST_KINDS);
  return `${formatCount(Math.min(sumOf(counts), records))} of ${plural(records, "record")} are of unknown kinds (${list})`;
}

function outrunOf(agent: Agent, members: readonly Member[]): Unreadable[] {
  const touched = members.filter((one) => isMisread(one.facts) || formatVersionOf(one) || newVersionOf(one, agent));
  const [latest] = touched.sort((a, b) => b.session.modifiedAt - a.session.modifiedAt);
  if (!latest) return [];
  const unknown = touched.filter(({ facts }) => isMisread(facts));
  const format = touched.map(formatVersionOf).find(Boolean);
  const version = touched.map((one) => newVersionOf(one, agent)).find(Boolean);
  const causes = [
    unknown.length > 0 && unknownRecordsOf(unknown),
    format && `the ${shortLine(format, LONGEST_KINDS)} is new`,
    version && `version ${version} is newer than the ${agent.majorVersion}.x that is known, and may be misread`,
  ];
  const error = `in ${plural(touched.length, "session")}, ${causes.filter(Boolean).join("; ")}`;
  return [{ path: latest.session.path, error, outrun_by: agent.name }];
}

/** One entry for each agent that has outrun us in these sessions. Its path is that of the latest such session. */
export function outrunIn(members: readonly Member[]): Unreadable[] {
  const byAgent = groupBy(members, ({ session }) => session.runtime);
  return [...byAgent].flatMap(([name, own]) => outrunOf(agentNamed(name), own));
}
