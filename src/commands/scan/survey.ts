import type { Environment } from "../../core/environment.js";
import type { Runbook } from "../../core/runbook.js";
import { examine, prepareScan } from "../../diagnosis/examine.js";
import { linkFamilies, scanWithInlineChildren } from "../../diagnosis/families.js";
import { spendOf } from "../../diagnosis/spend.js";
import type { Scanned } from "../../facts/scanner.js";
import type { Found } from "./discover.js";
import { errorRow, findingRow, sessionRow } from "./rows.js";
import type { Row } from "./schema.js";

/** The facts of one batch are all that is held at a time. A group is never split. */
const BATCH_SESSIONS = 2000;
const BATCH_BYTES = 2e9;

function* batchesOf(groups: readonly Found[][]): Generator<Found[][]> {
  let batch: Found[][] = [];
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

async function rowsOfGroup(scanned: Scanned[], runbooks: readonly Runbook[], env: Environment): Promise<Row[]> {
  const members = linkFamilies(scanned);
  const findings = await examine(members, runbooks, env);
  const spends = await spendOf(members);
  const unreadable = new Map(members.flatMap(({ facts }) => facts.coverage.unreadable.map((one) => [one.path, one])));
  return [
    ...members.map((member) => sessionRow(member, spends.get(member), findings)),
    ...findings.flatMap((finding) => {
      const worst = finding.evidence.places[0]?.sessionRef;
      const member = members.find(({ session }) => session.ref === worst) ?? members[0];
      return member ? findingRow(finding, member) : [];
    }),
    ...[...unreadable.values()].map(errorRow),
  ];
}

/** Diagnoses each group apart, and yields the rows a batch at a time. */
export async function* survey(
  groups: readonly Found[][],
  runbooks: readonly Runbook[],
  env: Environment,
): AsyncGenerator<Row[]> {
  for (const batch of batchesOf(groups)) {
    const { scanner } = prepareScan(runbooks, env, { cache: false });
    const sessions = batch.flat().map(({ session }) => session);
    const byPath = new Map(sessions.map(({ path }): [string, Scanned[]] => [path, []]));
    for (const one of await scanWithInlineChildren(sessions, scanner)) byPath.get(one.session.path)?.push(one);
    const rows: Row[][] = [scanner.unreadable.map(errorRow)];
    for (const group of batch) {
      const scanned = group.flatMap(({ session }) => byPath.get(session.path) ?? []);
      rows.push(await rowsOfGroup(scanned, runbooks, env));
    }
    yield rows.flat();
  }
}
