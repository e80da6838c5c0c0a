import { sumWaste } from "../../core/cost.js";
import type { DiagnosedSession } from "../../core/facts.js";
import type { Finding } from "../../core/finding.js";
import type { Span } from "../../core/place.js";
import type { Judged } from "../../diagnosis/diagnose.js";
import { signatureOf } from "../../diagnosis/signature.js";
import { isHarm } from "../../review/harms.js";
import { newRecord } from "../../review/record.js";
import { doctorCommand } from "../../sessions/read.js";
import { groupBy } from "../../util/collections.js";
import { claimsOfFamily } from "../../work/claims/relatives.js";
import { shortName } from "../../work/names.js";
import { timeSpent, tokensSpent } from "./account.js";
import { wordsOfClaim } from "./claims.js";
import type { MarkAt, PlacedFinding, SessionDetail, Spot } from "./data.js";
import { closeLanes, type OpenLane, openLanes } from "./lanes.js";
import type { Context } from "./line.js";
import type { Moment } from "./moments.js";
import { reviewOf } from "./review.js";
import { commandAt, diffsAt, momentFor, placesOf, roundAt, timesOf } from "./spots.js";

/** What was found in one family. */
export type Found = Pick<Judged, "findings" | "occurrences" | "leads">;

type OnLane = { lane: OpenLane; moment: Moment } | undefined;

export function reportCommandFor({ session }: DiagnosedSession, withText: boolean, { env }: Context): string {
  return doctorCommand(["report", session.ref, ...(withText ? ["--include-text"] : []), "--out", "session.html"], env);
}

/** Reads a session and its descendants again, and ties their findings and claims to marks. */
export function detailOf(
  root: DiagnosedSession,
  { findings, occurrences, leads }: Found,
  context: Context,
): SessionDetail {
  const pins = occurrences.flatMap((occurrence) => placesOf(occurrence).map((span) => ({ span, occurrence })));
  const claims = claimsOfFamily(root);
  const spans = [
    ...pins.map(({ span }) => span),
    ...claims.flatMap(({ at, evidence }) => (evidence ? [at, evidence.at] : at)),
  ];
  const spansByRef = groupBy(spans, ({ ref }) => ref);
  const record = newRecord();
  const open = openLanes(root, ({ session }) => spansByRef.get(session.ref) ?? [], record, context);
  const laneOf = new Map(open.map((lane) => [lane.member.session.ref, lane]));

  const locate = (span: Span | undefined): OnLane => {
    const lane = span && laneOf.get(span.ref ?? "");
    const moment = lane && momentFor(lane.timeline, span);
    if (moment) lane.timeline.moments.add(moment);
    return moment && { lane, moment };
  };
  const pinned = groupBy(
    pins.map((pin) => ({ ...pin, place: locate(pin.span) })),
    ({ occurrence }) => signatureOf(occurrence),
  );
  const claimed = claims.map((claim) => ({
    claim,
    said: locate(claim.at),
    evidence: locate(claim.evidence?.at),
  }));

  const { lanes, indexOf } = closeLanes(open, context);
  const markAt = ({ lane, moment }: NonNullable<OnLane>): MarkAt => [lane.index, indexOf(moment)];
  const placed = (finding: Finding): PlacedFinding => {
    const own = (pinned.get(finding.signature) ?? [])
      .flatMap(({ place, ...pin }) => (place ? { ...pin, place } : []))
      .sort((a, b) => a.place.moment.start - b.place.moment.start);
    const spots = own.map(
      ({ span, place, occurrence }): Spot => ({
        at: markAt(place),
        entries: [Math.max(1, span.firstEntry), Math.max(1, span.lastEntry)],
        times: timesOf(place.lane.timeline, span, place.moment),
        command: context.withText ? commandAt(place.moment, occurrence) : undefined,
        diffs: isHarm(finding) ? diffsAt(span, place.lane.deeds) : undefined,
        round: roundAt(span, place.lane.timeline, place.lane.deeds),
      }),
    );
    const leadSpot = own.findIndex(({ occurrence }) => occurrence === leads.get(finding));
    const { sessionRefs, watchIds = [] } = finding.evidence;
    const watches = sessionRefs
      .flatMap((ref) => laneOf.get(ref)?.deeds.watches ?? [])
      .filter(({ watchId }) => watchIds.includes(shortName(watchId)));
    return { ...finding, spots, leadSpot: Math.max(0, leadSpot), watches };
  };

  const timeline = open[0]?.timeline;
  const { startedAt = null, durationMs = null } = lanes[0] ?? {};
  const isTimed = timeline && startedAt !== null && durationMs !== null;
  return {
    findings: findings.map(placed),
    waste: sumWaste(findings.map(({ waste }) => waste)),
    lanes,
    claims: claimed.map(({ claim, said, evidence }) => ({
      ...wordsOfClaim(claim, { said: said?.moment, evidence: evidence?.moment }, context),
      at: said ? markAt(said) : null,
      evidence: evidence ? markAt(evidence) : null,
    })),
    review: reviewOf({ root, findings, record, laneOf, indexOf }, context),
    copiedResponses: root.facts.profile.responses - (context.billed.get(root)?.length ?? root.facts.profile.responses),
    time: isTimed ? timeSpent(timeline, startedAt, startedAt + durationMs) : null,
    tokens: timeline ? tokensSpent(root, timeline, indexOf, context) : null,
    textCommand: context.withText ? null : reportCommandFor(root, true, context),
  };
}
