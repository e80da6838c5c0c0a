import type { Outcome } from "../core/event.js";
import { formatDuration } from "../util/format.js";
import { type Passage, type Telling, told } from "./passage.js";

export interface StoryStep {
  /** What `--range` takes. */
  entry: number;
  /**
   * `orders` are the rules in an instruction file or a skill, and `answer` is the user's reply in a dialog. `look` is
   * reading and searching. `handover` is the agent's last message before it stopped, and `remark` any other.
   */
  kind:
    | "prompt"
    | "orders"
    | "answer"
    | "command"
    | "edit"
    | "look"
    | "call"
    | "pause"
    | "event"
    | "remark"
    | "handover";
  text: string;
  /** Of a prompt. */
  time?: string | null;
  /** How many calls or like events the step stands for, if more than one. */
  count?: number;
  /** Of a pause. */
  duration_ms?: number;
  /** Of a call that did not simply succeed. */
  outcome?: Outcome | "no_result";
  exit_code?: number;
  /** What a failed call printed, and what any other did. */
  failure?: string;
  output?: string;
  /** Of an edit of a test or of a check's settings: the lines out and in. */
  removed?: string;
  added?: string;
}

/** The texts that stand below a step's own. */
export const TEXTS = ["failure", "output", "removed", "added"] as const;
type TextKey = (typeof TEXTS)[number];

/** A step whose texts have no length yet. */
export interface Draft extends Omit<StoryStep, "text" | TextKey>, Partial<Record<TextKey, Passage>> {
  text: Passage;
  /** The sentences in it that still bind the agent on later pages. */
  standing?: Passage;
}

/** What the parts of the story are written with. */
export interface TextShaper {
  workspace: string;
  tidy(text: string): string;
  /** Tidies a text of the log, and ranks its pieces. */
  passage(text: string, telling: Telling): Passage;
}

export function stepOf(
  { standing: _, text, failure, output, removed, added, ...facts }: Draft,
  roomShare: number,
): StoryStep {
  const step: StoryStep = { ...facts, text: told(text, roomShare) };
  const passages = { failure, output, removed, added };
  for (const key of TEXTS) step[key] = (passages[key] && told(passages[key], roomShare)) || undefined;
  return step;
}

const LABELS = {
  orders: "RULES",
  answer: "USER was asked:",
  command: "$",
  edit: "edit",
  look: "look",
  call: "→",
  event: "·",
  remark: "agent:",
  handover: "AGENT:",
};

/** The first line starts with the entry, and the others are indented, so no text of a log can pass for a step. */
export function linesOf(step: StoryStep): string[] {
  const { entry, kind, text, count, outcome, exit_code: exit, failure, output, removed, added } = step;
  if (kind === "prompt") return [`${entry} USER ${step.time?.slice(5, 16) ?? ""}: ${text}`];
  if (kind === "pause") return [`${entry} pause of ${formatDuration(step.duration_ms ?? 0)} ${text}`];
  const isRunning = outcome === "running";
  return [
    `${entry} ${LABELS[kind]} ${text}${count ? ` ×${count}` : ""}${isRunning ? " (in the background)" : ""}`,
    removed && `  - ${removed}`,
    added && `  + ${added}`,
    output && `  ${kind === "answer" ? "USER:" : "="} ${output}`,
    outcome && !isRunning && `  ✗ ${exit ? `exit ${exit}` : outcome}${failure ? `: ${failure}` : ""}`,
  ].flatMap((line) => line || []);
}
