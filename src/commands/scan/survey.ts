import type { Environment } from "../../core/environment.js";
import type { Runbook } from "../../core/runbook.js";
import type { Judged } from "../../diagnosis/diagnose.js";
import { judge } from "../../diagnosis/diagnose.js";
import { linkFamilies, scanWithInlineChildren } from "../../diagnosis/reading/families.js";
import { Scanner } from "../../facts/scanner.js";
import { ratesFor } from "../../prices/rates.js";
import { patternsOf } from "../../runbooks/evaluate.js";
import { billedResponses, spendOf } from "../../spend/billed.js";
import { groupBy } from "../../util/collections.js";
import type { FoundSession } from "./discover.js";
import { errorRow, findingRow, sessionRow } from "./rows.js";
import type { Row } from "./schema.js";

/** The facts of one batch are all that is held at a time. A group is never split. */
const BATCH_SESSIONS = 2000;
const BATCH_BYTES = 2e9;

function* batchesOf(groups: readonly FoundSession[][]): Generator<FoundSession[][]> {
  let batch: FoundSession[][] = [];
  let fullness = 0;
  for (const group of groups) {
    batch.push(group);
    for (const { session } of group) fullness += Math.max(1 / BATCH_SESSIONS, session.bytes / BATCH_BYTES);
    if (fullness < 1) continue;
    yield batch;
    batch = [];
    fullness = 0;
  }
  if (batch.length > 0) yield batch;
}

async function rowsOfGroup({ members, findings }: Judged, env: Environment): Promise<Row[]> {
  const byRef = new Map(members.toReversed().map((member) => [member.session.ref, member]));
  const refs = groupBy(
    findings.flatMap(({ evidence }) => evidence.sessionRefs),
    (ref) => ref,
  );
  const [billed, ratesOf] = [billedResponses(members), await ratesFor(members, env)];
  const unreadable = new Map(members.flatMap(({ facts }) => facts.coverage.unreadable.map((one) => [one.path, one])));
  return [
    ...members.map((member) =>
      sessionRow(member, spendOf([member], billed, ratesOf), refs.get(member.session.ref)?.length ?? 0),
    ),
    ...findings.flatMap((finding) => {
      const member = byRef.get(finding.evidence.places[0]?.sessionRef ?? "") ?? members[0];
      return member ? findingRow(finding, member) : [];
    }),
    ...[...unreadable.values()].map(errorRow),
  ];
}

/** Diagnoses each group apart, and yields the rows a batch at a time. */
export async function* survey(
  groups: readonly FoundSession[][],
  runbooks: readonly Runbook[],
  env: Environment,
): AsyncGenerator<Row[]> {
  for (const batch of batchesOf(groups)) {
    const scanner = new Scanner({ patterns: patternsOf(runbooks) });
    const scanned = await scanWithInlineChildren(
      batch.flat().map(({ session }) => session),
      (sessions) => scanner.scan(sessions),
    );
    const byPath = groupBy(scanned, ({ session }) => session.path);
    const rows: Row[][] = [scanner.unreadable.map(errorRow)];
    for (const group of batch) {
      const paths = new Set(group.map(({ session }) => session.path));
      const members = linkFamilies([...paths].flatMap((path) => byPath.get(path) ?? []));
      rows.push(await rowsOfGroup(await judge(members, { runbooks }, env), env));
    }
    yield rows.flat();
  }
}
