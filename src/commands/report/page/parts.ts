import type { Waste } from "../../../core/cost.js";
import type { Finding } from "../../../core/finding.js";
import type { Remedy } from "../../../core/remedy.js";
import {
  formatDuration,
  formatLeast,
  formatMoney,
  formatTokens,
  isoTime,
  NOTICEABLE_MS,
} from "../../../util/format.js";
import { describeEffect, instructionFor } from "../../../util/remedy-words.js";
import type { SessionLine } from "../data.js";
import { button, type Child, el } from "./dom.js";

/** What the two views share. */

export const UNKNOWN = "–";

/** The data in one of the file's JSON elements. */
export const embedded = <Data>(id: string): Data => JSON.parse(document.getElementById(id)?.textContent ?? "");

export const orUnknown = (value: number | null, format: (value: number) => string): string =>
  value === null ? UNKNOWN : format(value);

export const dateTime = (time: number): string => isoTime(time)?.slice(0, 16).replace("T", " ") ?? UNKNOWN;
export const percent = (share: number): string => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function wasteText({ tokens, wallMs, usd, priced_usd }: Waste): string {
  const time = (wallMs ?? 0) >= NOTICEABLE_MS && formatDuration(wallMs ?? 0);
  return [
    tokens && `${formatTokens(tokens)} tokens`,
    time,
    priced_usd ? formatLeast(priced_usd) : usd && formatMoney(usd),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The start of a text, on one line. */
export function firstWords(text: string, length: number): string {
  const line = text.trim().replace(/\s+/g, " ");
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

export const badge = (word: string): HTMLElement => el("span", `badge ${word}`, word);

export type Tile = [label: string, value: string, note: string];

export function factsOf({ title, agent, version, model, workspace, id }: SessionLine): (string | null)[] {
  return [title, [agent, version].filter(Boolean).join(" "), model, workspace, id];
}

export function durationTile({ durationMs, startedAt }: SessionLine): Tile {
  return [
    "Duration",
    orUnknown(durationMs, formatDuration),
    startedAt ? `from ${dateTime(startedAt)} UTC` : "not recorded",
  ];
}

export function spendTile(lines: readonly { tokens: number | null; usd: number | null }[]): Tile {
  const counted = lines.flatMap(({ tokens }) => tokens ?? []);
  if (counted.length === 0) return ["Tokens", UNKNOWN, "not recorded"];
  const usd = sum(lines.map((line) => line.usd ?? 0));
  const partly = lines.some((line) => line.usd === null);
  const price =
    partly && usd === 0 ? "no known price" : `${formatMoney(usd)}${partly ? " or more" : ""} at list prices`;
  return ["Tokens", formatTokens(sum(counted)), price];
}

export function wasteTile(waste: Waste, hasFindings: boolean): Tile {
  if (!hasFindings) return ["Wasted tokens", UNKNOWN, "no findings"];
  const note = waste.tokens === null ? "not measurable" : "by the findings";
  return ["Wasted tokens", orUnknown(waste.tokens, formatTokens), wasteText({ ...waste, tokens: null }) || note];
}

export function heading(
  verdict: string,
  tone: string,
  facts: readonly (string | null)[],
  tiles: readonly Tile[],
): HTMLElement {
  const tile = ([label, value, note]: Tile): HTMLElement =>
    el("div", "card", el("dt", {}, label), el("dd", "value", value), el("dd", "muted", note));
  return el(
    "div",
    {},
    el("h1", {}, el("i", tone), verdict),
    el("p", "muted facts", ...facts.map((fact) => fact && el("span", {}, fact))),
    el("dl", "tiles", ...tiles.map(tile)),
  );
}

/** Runbooks mark commands with backticks. */
function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? el("code", {}, part) : part));
}

/** Text to paste somewhere else. */
export function copyable(text: string): HTMLElement {
  const code = el("code", {}, text);
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
  });
  return el("div", "command", code, copy);
}

function remedyBlock(remedy: Remedy): HTMLElement {
  const { effect, next, workspace } = remedy;
  const toDo = effect ? next : remedy;
  const words = [effect && describeEffect(remedy, effect), toDo && instructionFor(toDo, workspace)].filter(Boolean);
  return el(
    "div",
    "remedy",
    el("p", {}, el("strong", {}, "To prevent it. "), words.join(" ")),
    toDo && copyable(toDo.text),
  );
}

export function explanation({ description, nextAction, remedy, evidence }: Finding): Child[] {
  return [
    el("p", {}, ...prose(description)),
    el("p", {}, el("strong", {}, "Next: "), ...prose(nextAction)),
    copyable(evidence.doctorCommand),
    remedy && remedyBlock(remedy),
  ];
}

export const cleanVerdict = (partial: boolean): string =>
  partial ? "No problems in what could be read" : "No problems found";

/** Ids that begin with a time are alike in their first eight characters. */
export const shortId = ({ id }: SessionLine): string => id.slice(0, 13);
