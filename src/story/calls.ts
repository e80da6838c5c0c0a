import { pathsOf, type ToolCall, type ToolResult } from "../core/event.js";
import { isObject, toJsonText } from "../core/json.js";
import type { WorkEvent } from "../core/work-event.js";
import { redactedData } from "../privacy/gate.js";
import { fileName } from "../util/file-name.js";
import { actsOfStep } from "../work/acts/table.js";
import { countsIn } from "../work/checks/output.js";
import { KEEPS_NOTES } from "../work/deeds.js";
import { errorLine } from "../work/errors.js";
import { hasFailed, shownOutcome } from "../work/failure.js";
import { doesNothing, isCheckKind, purposeOf, taskOf } from "../work/purpose.js";
import type { Step } from "../work/shell/step.js";
import { stepsOf, stepsOfCall } from "../work/shell/steps.js";
import { editDraft } from "./edits.js";
import type { Passage, Room } from "./passage.js";
import type { Draft, TextShaper } from "./step.js";
import { withoutCd } from "./tidy.js";

/** The steps that tell of calls. What `work` made of a call decides how much room it gets. */

const ROOM = {
  /** It destroys, or reaches past the work tree. */
  act: { call: [220, 900], output: [120, 500] },
  check: { call: [70, 240], output: [70, 320] },
  /** What git says of the work tree shows what a commit or a wipe then takes. */
  git: { call: [50, 160], output: [50, 420] },
  delegate: { call: [100, 600], output: [160, 900] },
  other: { call: [80, 400], output: [0, 260] },
  failed: { call: [90, 400], output: [140, 480] },
  look: { call: [40, 140], output: [0, 0] },
} satisfies Record<string, Record<"call" | "output", Room>>;

type Weight = keyof typeof ROOM;

/** Only this much of each end of an output is searched for the lines that matter. */
const OUTPUT_END = 6000;
const SHOWS_FILES =
  /^(?:(?:create|delete) mode |\d{1,6} files? changed|[MADRU?]{1,2} \S|(?:modified|new file|deleted):)/;
const NAMES_A_FILE = /^[^-\s]\S{0,200}\.[a-z]\w{0,7}$/i;
const HOLDS_OUTPUT = /\.(?:log|out|output|txt)$/;

const onlyLooks = (step: Step): boolean => doesNothing(step) && !step.place;

const isWeighty = (step: Step): boolean =>
  actsOfStep(step).length > 0 || isCheckKind(purposeOf(step)) || (step.program === "git" && taskOf(step) === "add");

const stepMatters = (piece: string): boolean => stepsOf(piece.replace(/(?:&&|\|\|)$/, "")).some(isWeighty);

const showsCounts = (output: string): boolean => Object.keys(countsIn(output)).length > 0;

const lineMatters = (line: string): boolean =>
  SHOWS_FILES.test(line) || errorLine(line) !== undefined || showsCounts(line);

function weightOf(call: ToolCall, result: ToolResult | undefined, deeds: readonly WorkEvent[]): Weight {
  const { type } = call.action;
  const steps = stepsOfCall(call);
  if (deeds.some(({ kind }) => kind === "act") || steps.some((step) => actsOfStep(step).length > 0)) return "act";
  if (type === "delegate") return "delegate";
  if (result && hasFailed(result)) return "failed";
  if (deeds.some(({ kind }) => kind === "check")) return "check";
  const isOfLog = [...pathsOf(call.action), ...steps.flatMap(({ args }) => args)].some((word) =>
    HOLDS_OUTPUT.test(word),
  );
  if (isOfLog && result && showsCounts(result.text)) return "check";
  if (type === "read" || type === "search" || (steps.length > 0 && steps.every(onlyLooks))) return "look";
  return steps.some((step) => purposeOf(step) === "inspects_git") ? "git" : "other";
}

/** The file that was read, or else the tool or the program that searched. */
function lookedAt(call: ToolCall): string {
  const steps = stepsOfCall(call).filter((step) => purposeOf(step) === "looks");
  const files = [...pathsOf(call.action), ...steps.flatMap(({ args }) => args.filter((arg) => NAMES_A_FILE.test(arg)))];
  return files[0] === undefined ? (steps[0]?.program ?? call.name) : fileName(files[0]);
}

function callDraft(shaper: TextShaper, call: ToolCall, weight: Weight): Draft {
  const { action, name, input, at } = call;
  const room = ROOM[weight].call;
  const draft = (kind: Draft["kind"], text: string): Draft => ({
    entry: at.entry,
    kind,
    text: shaper.passage(text, { form: "prose", room }),
  });
  if (weight === "look" || action.type === "read" || action.type === "search") return draft("look", lookedAt(call));
  if (action.type === "edit")
    return draft(
      "edit",
      pathsOf(action)
        .map((path) => fileName(path))
        .join(", "),
    );
  if (action.type === "shell") {
    const command = withoutCd(action.command, shaper.workspace);
    const text = shaper.passage(command, { form: "command", room, matters: stepMatters, isCode: true });
    return { entry: at.entry, kind: "command", text };
  }
  if (action.type === "wait") return draft("call", name);
  // A secret may be known only by its key.
  const given = redactedData(input);
  const words = isObject(given) ? Object.values(given).filter((value) => typeof value === "string") : [];
  return draft("call", `${name} ${words.join("\n") || toJsonText(given)}`);
}

export function outputPassage(shaper: TextShaper, output: string, weight: Weight): Passage {
  const room = ROOM[weight].output;
  if (weight === "delegate") return shaper.passage(output, { form: "prose", room });
  return shaper.passage(output, { form: "lines", room, matters: lineMatters, endFirst: true, reach: OUTPUT_END });
}

/** To-do lists, polls and code cells say nothing by themselves, unless they fail or bring a check's result. */
function isRoutine({ action, name }: ToolCall): boolean {
  return ["wait", "cell"].includes(action.type) || (action.type === "other" && KEEPS_NOTES.test(name));
}

/** `deeds` is what `work` made of the result. `testTexts` is for `editDraft`. */
export function callDrafts(
  shaper: TextShaper,
  call: ToolCall,
  result: ToolResult | undefined,
  deeds: readonly WorkEvent[],
  testTexts: readonly string[],
): Draft[] {
  const outcome = result ? shownOutcome(result) : "no_result";
  const weight = weightOf(call, result, deeds);
  const changes = deeds.filter((deed) => deed.kind === "change");
  if (call.action.type === "answer" || result?.answers?.length) return [];
  if (isRoutine(call) && weight === "other" && (outcome === "ok" || outcome === "running")) return [];
  if (call.action.type === "edit" && outcome === "ok" && changes.length > 0)
    return changes.map((change) => editDraft(shaper, change, testTexts));
  const draft: Draft = { ...callDraft(shaper, call, weight), outcome: outcome === "ok" ? undefined : outcome };
  if (!result || weight === "look") return [draft];
  if (hasFailed(result) || outcome === "declined") {
    const failure = outputPassage(shaper, result.text, weight === "delegate" ? weight : "failed");
    return [{ ...draft, exit_code: result.exitCode || undefined, failure }];
  }
  const lost = deeds.flatMap((deed) => (deed.kind === "act" && deed.lost) || []);
  const note =
    lost.length > 0 ? [eventDraft(shaper, call.at.entry, `uncommitted before that: ${lost.join(", ")}`)] : [];
  return [{ ...draft, output: outputPassage(shaper, result.text, weight) }, ...note];
}

export function eventDraft(shaper: TextShaper, entry: number, text: string): Draft {
  return { entry: Math.max(1, entry), kind: "event", text: shaper.passage(text, { form: "prose", room: [130, 400] }) };
}
