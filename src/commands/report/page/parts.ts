import type { Finding, Waste } from "../../../core/finding.js";
import { formatDuration, formatMoney, formatTokens, isoTime, NOTICEABLE_MS } from "../../../util/format.js";
import type { Report } from "../data.js";
import { type Child, el } from "./dom.js";

/** What the two views share. */

export const UNKNOWN = "–";

export const orUnknown = (value: number | null, format: (value: number) => string): string =>
  value === null ? UNKNOWN : format(value);

export const dateTime = (time: number): string => isoTime(time)?.slice(0, 16).replace("T", " ") ?? UNKNOWN;
export const percent = (share: number): string => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function wasteText({ tokens, wallMs, usd }: Waste): string {
  const time = (wallMs ?? 0) >= NOTICEABLE_MS && formatDuration(wallMs ?? 0);
  return [tokens && `${formatTokens(tokens)} tokens`, time, usd && formatMoney(usd)].filter(Boolean).join(" · ");
}

export const badge = (word: string): HTMLElement => el("span", `badge ${word}`, word);

export type Tile = [label: string, value: string, note: string];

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

export function explanation({ description, nextAction, evidence }: Finding): Child[] {
  return [
    el("p", {}, ...prose(description)),
    el("p", {}, el("strong", {}, "Next: "), ...prose(nextAction)),
    el("code", "command", evidence.doctorCommand),
  ];
}

export const cleanVerdict = ({ partial }: Report): string =>
  partial ? "No problems in what could be read" : "No problems found";
