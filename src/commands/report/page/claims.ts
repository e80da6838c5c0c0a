import type { Verdict } from "../../../core/claim.js";
import { plural } from "../../../util/format.js";
import { REASON_WORDS } from "../../../work/claims/words.js";
import type { ClaimLine, MarkAt, SessionDetail } from "../data.js";
import { button, type Child, el, section } from "./dom.js";
import { fillSome } from "./lists.js";
import { badge, copyable, firstWords } from "./parts.js";
import type { Timeline } from "./timeline.js";

const CLAIMS_SHOWN = 10;
const WORST_FIRST: readonly Verdict[] = ["contradicted", "unverified", "supported"];

export function claimsSection({ claims, lanes, textCommand }: SessionDetail, timeline: Timeline): HTMLElement {
  if (claims.length === 0)
    return section(
      "Claims",
      el("p", "muted", "No claim about tests, builds, files, commits or pushes was recognised."),
    );
  const link = (at: MarkAt | null): Child => {
    const lane = at && lanes[at[0]];
    return at && lane && button(`${lane.name}, entry ${lane.marks[at[1]]?.[3]}`, () => timeline.revealMark(at), "link");
  };
  const row = ({ claim, sentence, verdict, reason, at, evidence, command, doctorCommand }: ClaimLine): HTMLElement =>
    el(
      "li",
      "claim",
      badge(verdict),
      el("div", {}, el("p", {}, `Said that ${claim}`), sentence && el("q", {}, sentence), link(at)),
      el(
        "div",
        {},
        el("p", {}, REASON_WORDS[reason]),
        command && el("code", {}, firstWords(command, 200)),
        link(evidence),
      ),
      verdict !== "supported" && copyable(doctorCommand),
    );
  const list = el("ul", "card rows");
  const sorted = WORST_FIRST.flatMap((wanted) => claims.filter(({ verdict }) => verdict === wanted));
  const shown = Math.max(CLAIMS_SHOWN, claims.filter(({ verdict }) => verdict === "contradicted").length);
  const more = fillSome(list, sorted, row, {
    name: "claims",
    shown,
    label: (rest) => `Show ${plural(rest, "more claim")}`,
  });
  const note = textCommand && el("p", "muted", "--include-text adds each sentence and the whole command.");
  return section("Claims", list, more, note);
}
