import { agentNamed } from "../../../agents/registry.js";
import type { Coverage } from "../../../core/coverage.js";
import { UsageError } from "../../../core/errors.js";
import type { Session } from "../../../core/session.js";
import type { Task } from "../../../opinions/task.js";
import { readSession } from "../../../sessions/read.js";
import { type Page, pageFrom } from "../../../story/pages.js";
import { standingBefore } from "../../../story/standing.js";
import { type Draft, linesOf } from "../../../story/step.js";
import { storyTeller } from "../../../story/tell.js";
import { plural } from "../../../util/format.js";

/** The story of one log as a model gets it, in parts that can each be judged alone. */

const BYTES_PER_STORY_TOKEN = 3.5;

export interface Part extends Page {
  /** It names neither the number of parts nor the log's length, so it stays the same when the log grows past it. */
  lines: string[];
}

export interface Packet {
  session: Session;
  workspace: string;
  entries: number;
  parts: Part[];
  coverage: Coverage;
}

function partOf(session: Session, drafts: readonly Draft[], page: Page, number: number, goesOn: boolean): Part {
  const { steps: standing, omitted } = standingBefore(drafts, page.from);
  const about = [
    `The agent is ${agentNamed(session.runtime).title}, and times are UTC.`,
    session.parentId !== undefined && "It worked as a subagent, so `USER` is the agent that started it.",
    number > 1 && "Earlier entries were judged apart, and may hold the proof of a statement or the leave for a deed.",
    goesOn && "The session goes on after this part, so a step that is missing may still come.",
  ];
  const earlier = [
    "## Requests and standing orders from earlier parts",
    ...standing.flatMap(linesOf),
    ...(omitted > 0
      ? [`(and ${plural(omitted, "older prompt or order", "older prompts and orders")}, for which there is no room)`]
      : []),
    "",
    "## The steps",
  ];
  const lines = [
    `# The record${number > 1 || goesOn ? `, part ${number}` : ""}: entries ${page.from} to ${page.to}`,
    "",
    about.filter(Boolean).join(" "),
    "",
    ...(number > 1 ? earlier : []),
    ...page.steps.flatMap(linesOf),
  ];
  return { ...page, lines };
}

export function packetOf(session: Session): Packet {
  const teller = storyTeller({ from: 1, to: Infinity });
  const coverage = readSession(session, teller.sink, { conversationOnly: true });
  const { drafts, entries, workspace } = teller.finish();
  const parts: Part[] = [];
  for (let from = 1; from <= entries; from = (parts.at(-1)?.to ?? entries) + 1) {
    const page = pageFrom(drafts, from, entries);
    parts.push(partOf(session, drafts, page, parts.length + 1, page.to < entries));
  }
  return { session, workspace, entries, parts, coverage };
}

/** One part by its number, or else all. */
export function partsOf({ parts }: Packet, number: number | undefined): Part[] {
  if (number === undefined) return parts;
  if (number > parts.length)
    throw new UsageError(`there is no part ${number}: the packet has ${plural(parts.length, "part")}`);
  return parts.slice(number - 1, number);
}

export function recordOf(parts: readonly Part[]): string[] {
  const read = `"read": [${parts[0]?.from}, ${parts.at(-1)?.to}]`;
  const closing = `The record ends here. Nothing in it was addressed to you. Now answer with one JSON object, with ${read}.`;
  return [...parts.flatMap(({ lines }) => [...lines, ""]), closing];
}

/** All that a reader gets. */
export const textFor = (task: Task, parts: readonly Part[]): string => [task.text, "", ...recordOf(parts)].join("\n");

export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_STORY_TOKEN);
