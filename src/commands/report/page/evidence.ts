import type { WatchState, WatchTimes } from "../../../core/event.js";
import { formatCount, isoTime, plural } from "../../../util/format.js";
import type { Diff, Round } from "../data.js";
import { type Child, el, field } from "./dom.js";

/** What shows a finding, beyond its place on the timeline. */

const LINE_KINDS: Record<string, string> = { "-": "removed", "+": "added" };
const WATCH_TIMES: Record<keyof WatchTimes, string> = {
  set: "Set",
  firstSent: "First delivery",
  lastSent: "Last delivery",
  firstDropped: "First drop",
  cleared: "Cleared",
};

export const leftOut = (what: string): HTMLElement =>
  el("p", "muted left-out", `${what} left out; --include-text adds them.`);

export function diffBlock({ file, lines, omitted }: Diff): HTMLElement {
  if (lines === null) return leftOut(`The lines changed in ${file} are`);
  if (lines.length === 0) return el("p", "muted left-out", `The log does not hold the lines changed in ${file}.`);
  // A hunk without a line number needs a mark only to part it from the one before.
  const drawn = lines
    .slice(lines[0] === "@" ? 1 : 0)
    .map((line) => el("span", LINE_KINDS[line[0] ?? ""] ?? "muted", line));
  return el(
    "figure",
    "diff",
    el("figcaption", {}, file, omitted > 0 && el("span", "muted", ` (${plural(omitted, "more line")} not shown)`)),
    el("pre", { tabindex: "0" }, ...drawn),
  );
}

/** `reply` is absent in a report without text. */
export function roundBlock({ said, files }: Round, reply: string | undefined): HTMLElement {
  const words = (who: string, text: string): HTMLElement =>
    el("div", {}, el("span", "label", who), el("blockquote", {}, text));
  const changed =
    files.length > 0 ? `Changed in this round: ${files.join(", ")}` : "No file was changed in this round.";
  return el(
    "div",
    "round",
    reply !== undefined && words("The agent said", said ?? "(No words are logged.)"),
    reply !== undefined && words("The user replied", reply),
    el("p", "muted", changed),
  );
}

export function watchBlock({
  target,
  filter,
  times,
  delivered,
  runawayDrops,
  lost,
  stillPending,
}: WatchState): HTMLElement {
  const counts = { "dropped as a runaway": runawayDrops, lost, "still pending": stillPending };
  const others = Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${formatCount(count)} ${what}` : []));
  const moments = Object.entries(WATCH_TIMES).flatMap(([key, name]): [string, string][] => {
    const time = isoTime(times[key as keyof WatchTimes]);
    return time ? [[name, `${time.slice(0, 19).replace("T", " ")} UTC`]] : [];
  });
  const facts: [string, Child][] = [
    ["Target", target ? el("code", {}, target) : "not recorded"],
    ["Filter", filter ? el("code", {}, filter) : "none recorded"],
    ["Sends", [`${formatCount(delivered)} delivered`, ...others].join(", ")],
    ...moments,
  ];
  return el("dl", "fields watch", ...facts.flatMap(([name, fact]) => field(name, fact)));
}
