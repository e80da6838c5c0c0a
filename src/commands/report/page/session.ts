import { formatCount, plural } from "../../../util/format.js";
import type { Lane, SessionDetail } from "../data.js";
import { accountSection } from "./account.js";
import { claimsSection } from "./claims.js";
import { type Child, el, section } from "./dom.js";
import { findingCard } from "./findings.js";
import { cleanVerdict, durationTile, factsOf, heading, spendTile, sum, wasteTile } from "./parts.js";
import { reviewSection } from "./review.js";
import { subagentsSection } from "./subagents.js";
import { Timeline } from "./timeline.js";

function summary({ findings, lanes, waste }: SessionDetail, partial: boolean): Child {
  const [worst] = findings;
  const [main] = lanes;
  if (!main) return null;
  const more = findings.length > 1 ? `, and ${plural(findings.length - 1, "more finding")}` : "";
  const total = (count: (lane: Lane) => number): number => sum(lanes.map(count));
  const declined = total(({ marks }) => marks.filter(([kind]) => kind === "declined").length);
  const outcomes = `${formatCount(total(({ toolErrors }) => toolErrors))} failed${declined > 0 ? `, ${formatCount(declined)} declined` : ""}`;
  const missing = total((lane) => lane.missing.length);
  const facts = [...factsOf(main), missing > 0 ? `No log for ${plural(missing, "subagent")}` : null];
  const verdict = worst ? worst.title + more : cleanVerdict(partial || missing > 0);
  return heading(verdict, worst?.severity ?? "supported", facts, [
    durationTile(main),
    ["Tool calls", formatCount(total(({ toolCalls }) => toolCalls)), outcomes],
    spendTile(lanes),
    wasteTile(waste, findings.length > 0),
  ]);
}

export function sessionView(session: SessionDetail, partial: boolean): Child[] {
  const { findings, lanes, copiedResponses } = session;
  const timeline = new Timeline(session);
  return [
    summary(session, partial),
    copiedResponses > 0 &&
      el(
        "p",
        "muted copied",
        `It continues another session, from which it copied ${plural(copiedResponses, "response")}. Its tokens leave those out, but its findings and their waste cover the whole log.`,
      ),
    findings.length > 0 && section("Findings", ...findings.map((finding) => findingCard(finding, session, timeline))),
    reviewSection(session, timeline),
    timeline.element,
    accountSection(session, timeline),
    subagentsSection(lanes, timeline),
    claimsSection(session, timeline),
  ];
}
