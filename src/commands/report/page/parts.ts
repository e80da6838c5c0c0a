import type { Waste } from "../../../core/cost.js";
import type { Finding } from "../../../core/finding.js";
import { HOOK, INSTALL, type Remedy } from "../../../core/remedy.js";
import { formatDuration, formatTokens, isoTime, NOTICEABLE_MS } from "../../../util/format.js";
import { describeEffect, instructionFor } from "../../../util/remedy-words.js";
import type { SessionLine } from "../data.js";
import { button, type Child, el } from "./dom.js";
import { costText, knownUsd, sumMoney } from "./money.js";

/** What the two views share. */

export const UNKNOWN = "–";

/** The data in one of the file's JSON elements. */
export const embedded = <Data>(id: string): Data => JSON.parse(document.getElementById(id)?.textContent ?? "");

export const orUnknown = (value: number | null, format: (value: number) => string): string =>
  value === null ? UNKNOWN : format(value);

export const dateTime = (time: number): string => isoTime(time)?.slice(0, 16).replace("T", " ") ?? UNKNOWN;
export const percent = (share: number): string => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const moneyText = (waste: Waste): string => (knownUsd(waste) ? costText(waste) : "");

export const lostTimeText = ({ wallMs }: Waste): string =>
  wallMs && wallMs >= NOTICEABLE_MS ? formatDuration(wallMs) : "";

export function wasteText(waste: Waste): string {
  const tokens = waste.tokens && `${formatTokens(waste.tokens)} tokens`;
  return [tokens, lostTimeText(waste), moneyText(waste)].filter(Boolean).join(" · ");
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

export function spendTile(lines: readonly SessionLine[]): Tile {
  const counted = lines.flatMap(({ tokens }) => tokens ?? []);
  if (counted.length === 0) return ["Tokens", UNKNOWN, "not recorded"];
  const cost = costText(sumMoney(lines));
  return ["Tokens", formatTokens(sum(counted)), cost ? `${cost} at list prices` : "no known price"];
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
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? el("code", {}, part) : part));
}

function copyButton(what: string, text: string, shown: HTMLElement): HTMLElement {
  const act = async (): Promise<void> => {
    getSelection()?.selectAllChildren(shown);
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
  };
  const copy = button("Copy", act, { class: "copy", "aria-label": `Copy the ${what.toLowerCase()}` });
  return copy;
}

/** Text to paste somewhere else. The label says whether it is for a shell. */
export function copyable(text: string, label: "Command" | "Program" | "Text" = "Command"): HTMLElement {
  const code = el("code", {}, text);
  return el("div", "command", el("span", "label", label), code, copyButton(label, text, code));
}

/** A command that the agent ran. It is evidence, and so has no button that copies it. */
export const ranCommand = (text: string): HTMLElement =>
  el("p", "command", el("span", "label", "Command"), el("code", {}, text));

function adviceBlock(advice: string): HTMLElement {
  const words = el("span", {}, ...prose(advice));
  return el("div", "advice", el("p", {}, el("strong", {}, "Next: "), words), copyButton("advice", advice, words));
}

function remedyBlock(remedy: Remedy): HTMLElement {
  const { effect, next, workspace } = remedy;
  const toDo = effect ? next : remedy;
  const words = [effect && describeEffect(remedy, effect), toDo && instructionFor(toDo, workspace)].filter(Boolean);
  return el(
    "div",
    "remedy",
    el("p", {}, el("strong", {}, "To prevent it. "), words.join(" ")),
    toDo && copyable(toDo.text, toDo.target === HOOK ? "Command" : toDo.target === INSTALL ? "Program" : "Text"),
  );
}

export function explanation({ description, nextAction, remedy, evidence }: Finding, ...shownBy: Child[]): Child[] {
  return [
    el("p", {}, ...prose(description)),
    ...shownBy,
    nextAction && adviceBlock(nextAction),
    remedy && remedyBlock(remedy),
    el("p", {}, el("strong", {}, "To see it in the log, "), "run:"),
    copyable(evidence.doctorCommand),
  ];
}

export const cleanVerdict = (partial: boolean): string =>
  partial ? "No problems in what could be read" : "No problems found";

/** Ids that begin with a time are alike in their first eight characters. */
export const shortId = ({ id }: SessionLine): string => id.slice(0, 13);
