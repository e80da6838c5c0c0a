import { sumWaste } from "../../core/cost.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { type Cause, type Finding, headlineOf, severityRank } from "../../core/finding.js";
import type { ScopeDiagnosis } from "../../diagnosis/diagnose.js";
import { type Digest, digestOf } from "../../diagnosis/digest.js";
import { rankFindings, toFindings } from "../../diagnosis/findings.js";
import { type Occurrence, sessionOf } from "../../diagnosis/occurrence.js";
import { type ProjectOf, projectsAmong } from "../../sessions/projects.js";
import { withDescendants } from "../../sessions/relatives.js";
import { workingFolderOf } from "../../sessions/workspace.js";
import { groupBy } from "../../util/collections.js";
import { abbreviateHome } from "../../util/format.js";
import { causeDivider } from "./cause-parts.js";
import type { CauseLine, CausePart, FleetLine, FleetReport } from "./data.js";
import { pageJson } from "./html.js";
import { type Context, lineOf } from "./line.js";
import { remedyLines, workOf } from "./rates.js";
import { detailOf, type Found, reportCommandFor } from "./session.js";

/** A file of this size can still be mailed, and opens at once. */
const DETAIL_BYTES = 20e6;
/** No detail is smaller than this, so a session that cannot fit is not read again. */
const LEAST_BYTES = { session: 2000, entry: 20 };
const EXAMPLES_PER_CAUSE = 3;

interface Row {
  root: DiagnosedSession;
  index: number;
  line: FleetLine;
  found: Found;
}

/** A finding that spans sessions is worded after only one, so each session's page gets findings worded for that session. */
async function foundIn(members: DiagnosedSession[], occurrences: Occurrence[], { env }: Context): Promise<Found> {
  const leads = occurrences.length > 0 ? await toFindings(occurrences, { env, members }, {}) : new Map();
  return { occurrences, leads, findings: rankFindings([...leads.keys()]) };
}

function worstFirst({ line: a }: Row, { line: b }: Row): number {
  return (
    severityRank(b.severity ?? "low") - severityRank(a.severity ?? "low") ||
    (b.wastedTokens ?? 0) - (a.wastedTokens ?? 0)
  );
}

/** The details of the troubled sessions that there is room for, by their index. */
function sessionPagesOf(rows: readonly Row[], context: Context): Map<number, string> {
  const details = new Map<number, string>();
  let room = DETAIL_BYTES;
  for (const { root, index, found } of rows.filter(({ line }) => line.findings > 0).sort(worstFirst)) {
    const entries = withDescendants(root).reduce((sum, { facts }) => sum + facts.profile.entries, 0);
    if (LEAST_BYTES.session + entries * LEAST_BYTES.entry > room) continue;
    const json = pageJson(detailOf(root, found, context));
    const bytes = Buffer.byteLength(json);
    if (bytes > room) continue;
    room -= bytes;
    details.set(index, json);
  }
  return details;
}

/** `rowsOf` gives the rows that a finding is in. */
function causeLines(
  { causes }: Digest,
  all: readonly Finding[],
  projectOf: ProjectOf,
  rowsOf: (finding: Finding) => number[],
  partsOf: (cause: Cause) => CausePart[],
): CauseLine[] {
  const bySignature = new Map(all.map((finding) => [finding.signature, finding]));
  return causes.map((whole) => {
    const { signatures, workspaces, ...cause } = whole;
    const findings = signatures.flatMap((signature) => bySignature.get(signature) ?? []);
    const examples = findings.slice(0, EXAMPLES_PER_CAUSE).map((finding) => ({
      ...finding,
      evidence: { ...finding.evidence, sessionRefs: [], places: [] },
      sessions: rowsOf(finding),
    }));
    return {
      ...cause,
      workspaces: [...new Set(workspaces.map(projectOf))],
      examples,
      findings: findings.length,
      rows: [...new Set(findings.flatMap(rowsOf))],
      parts: partsOf(whole),
    };
  });
}

export async function fleetOf(
  roots: readonly [DiagnosedSession, ...DiagnosedSession[]],
  diagnosis: ScopeDiagnosis,
  context: Context,
): Promise<
  Pick<FleetReport, "causes" | "gone" | "remedies" | "sessions" | "detailBytes"> & { details: Map<number, string> }
> {
  const rowOf = new Map(
    roots.flatMap((root, index) => withDescendants(root).map(({ session }) => [session.ref, index])),
  );
  const rowOfOccurrence = (one: Occurrence): number | undefined => rowOf.get(sessionOf(one)?.session.ref ?? "");
  const byRow = groupBy(diagnosis.occurrences, rowOfOccurrence);
  const work = workOf(roots, diagnosis, context);
  const repositoryOf = projectsAmong(context.billed.keys());
  const projectOf: ProjectOf = (workspace) => abbreviateHome(repositoryOf(workspace), context.env.home);
  const rows: Row[] = [];
  for (const [index, root] of roots.entries()) {
    const family = withDescendants(root);
    const found = await foundIn(family, byRow.get(index) ?? [], context);
    const workspace = workingFolderOf(root);
    const line = {
      ...lineOf(root, family, context),
      project: workspace ? projectOf(workspace) : null,
      findings: found.findings.length,
      severity: found.findings[0]?.severity ?? null,
      wastedTokens: sumWaste(found.findings.map(({ waste }) => waste)).tokens,
      work: work[index] ?? [],
      command: reportCommandFor(root, context.withText, context),
    };
    rows.push({ root, index, line, found });
  }
  const details = sessionPagesOf(rows, context);
  const digest = digestOf(diagnosis, context.env.now);
  const rowsOf = ({ evidence }: Finding): number[] => {
    const refs = [...evidence.places.slice(0, 1).map(({ sessionRef }) => sessionRef), ...evidence.sessionRefs];
    return [...new Set(refs.flatMap((ref) => rowOf.get(ref) ?? []))];
  };
  const partsOf = causeDivider(diagnosis, rowOfOccurrence, (row) => rows[row]?.found.findings ?? []);
  return {
    sessions: rows.map(({ line, index }) => (details.has(index) ? { ...line, command: null } : line)),
    causes: causeLines(digest, diagnosis.findings, projectOf, rowsOf, partsOf),
    gone: { since: digest.period_start, headlines: digest.gone.map(headlineOf) },
    remedies: remedyLines(digest.remedies, roots[0], projectOf, context),
    detailBytes: DETAIL_BYTES,
    details,
  };
}
