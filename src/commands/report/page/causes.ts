import { headlineOf } from "../../../core/finding.js";
import { formatCount, plural } from "../../../util/format.js";
import type { CauseLine, Example, FleetReport } from "../data.js";
import { recall, recallNumbers, remember, viewLink } from "./address.js";
import { button, el, fillSome, meter, section } from "./dom.js";
import { findingId } from "./findings.js";
import { badge, explanation, shortId, wasteText } from "./parts.js";

/** Only causes of low severity are ever left for "more". */
const CAUSES_SHOWN = 10;
const SESSIONS_SHOWN = 8;

function exampleBlock(example: Example, { sessions }: FleetReport): HTMLElement {
  const arrive = (): void => (document.getElementById(findingId(example.signature)) ?? document.body).scrollIntoView();
  const lines = example.sessions.flatMap((index) => sessions[index] ?? []);
  const links = el("span", "places");
  const more = fillSome(links, lines, (line) => viewLink({ session: line.ref }, line.title ?? shortId(line), arrive), {
    shown: SESSIONS_SHOWN,
    label: (rest) => `Show ${plural(rest, "more session")}`,
  });
  return el(
    "div",
    "example",
    ...explanation(example),
    lines.length > 0 && el("p", "places", el("span", "muted", "Open:"), links, more),
  );
}

export function causesSection(report: FleetReport, listSessions: (cause: number) => void): HTMLElement {
  const { causes } = report;
  const mostTokens = causes.reduce((most, { waste }) => Math.max(most, waste.tokens ?? 0), 1);
  const opened = new Set(recallNumbers("open"));
  const row = (
    { severity, title, subject, waste, examples, findings, sessions }: CauseLine,
    index: number,
  ): HTMLElement => {
    const summary = el(
      "summary",
      {},
      badge(severity),
      el("strong", {}, headlineOf({ title, subject })),
      el("span", "muted", sessions.length > 0 ? plural(sessions.length, "session") : "settings"),
      meter((waste.tokens ?? 0) / mostTokens, severity),
      el("span", "muted figure", wasteText(waste) || "no waste measured"),
    );
    const rest =
      findings > examples.length && `The worst ${formatCount(examples.length)} of ${plural(findings, "finding")}.`;
    const details = el("details", "cause", summary);
    // There may be hundreds of causes, so a body is built only when its cause is opened.
    const addBody = (): void => {
      const listButton = sessions.length > 0 && button("List its sessions", () => listSessions(index), "link");
      const foot = el("p", "places example", listButton, rest && el("span", "muted", rest));
      if (details.children.length === 1)
        details.append(...examples.map((example) => exampleBlock(example, report)), foot);
    };
    summary.addEventListener("click", addBody);
    details.open = opened.has(index);
    if (details.open) addBody();
    details.addEventListener("toggle", () => {
      if (details.open) opened.add(index);
      else opened.delete(index);
      remember({ open: [...opened].join("_") });
    });
    return details;
  };
  const list = el("div", "card rows");
  const serious = causes.filter(({ severity }) => severity !== "low").length;
  const shown = recall("causes") === "all" ? causes.length : Math.max(CAUSES_SHOWN, serious);
  const more = fillSome(list, causes, row, {
    shown,
    label: (rest) => `Show ${plural(rest, "more cause")} of low severity`,
  });
  more?.addEventListener("click", () => remember({ causes: "all" }));
  return section("Causes", list, more);
}
