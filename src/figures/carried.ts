import { type Carried, NO_SOURCE, type Source } from "../core/carried.js";
import type { Fold } from "../core/fold.js";
import { redactedData } from "../privacy/gate.js";
import {
  indexOfSource,
  lengthOfChanges,
  lengthsBySource,
  nameOfPath,
  newSources,
  replaceStanding,
  type Sources,
  sourceOfResult,
} from "./sources.js";

const EDITS: Source = { kind: "model", name: "earlier edits" };
const NOTICES: Source = { kind: "attachment", name: "notices" };
/** Numbers are joined a block at a time: a flat string takes a fifth of the memory. */
const NUMBERS_IN_BLOCK = 768;

interface State {
  workspace?: string;
  responses: number;
  sources: Sources;
  blocks: string[];
  numbers: number[];
  /** The model has answered since the last response was counted. */
  isUnbilled: boolean;
  /** The length of the latest notice. */
  lastNotice?: number;
}

function addByIndex({ blocks, numbers }: State, response: number, sourceIndex: number, length: number): void {
  if (numbers.length >= NUMBERS_IN_BLOCK) blocks.push(numbers.splice(0).join());
  numbers.push(response, sourceIndex, length);
}

function add(state: State, response: number, source: Source, length: number): void {
  addByIndex(state, response, indexOfSource(state.sources, source), length);
}

/** Some logs count a response only when the next one starts, and what comes between them belongs after it. */
const latestResponse = ({ responses, isUnbilled }: State): number => responses + Number(isUnbilled);

/** Notes what was added to the prompt after each response, and how long it was. */
export const carriedFold: Fold<State, Carried> = {
  start: () => ({ responses: 0, sources: newSources(), blocks: [], numbers: [], isUnbilled: false }),
  on: {
    session_info(state, { workspace, moved }) {
      if (moved || state.workspace === undefined) state.workspace = redactedData(workspace);
    },
    user_input(state, { text }) {
      add(state, latestResponse(state), { kind: "prompt", name: "typed" }, text.length);
    },
    notice(state, { text, steering }) {
      state.lastNotice = text.length;
      add(state, latestResponse(state), steering ? { kind: "attachment", name: steering } : NOTICES, text.length);
    },
    instructions(state, { source, name, text }) {
      const kind = source === "file" ? "instructions" : "skill";
      // A text that came as a notice is counted once, under its own name.
      if (text.length === state.lastNotice) add(state, latestResponse(state), NOTICES, -text.length);
      add(state, latestResponse(state), { kind, name: nameOfPath(name, state.workspace) }, text.length);
    },
    prompt_parts(state, { parts, replace }) {
      if (replace === undefined) {
        for (const [index, length] of lengthsBySource(state.sources, parts))
          addByIndex(state, latestResponse(state), index, length);
        return;
      }
      // The first list of its kind may be logged after the first request, which carried it too.
      const response = state.responses <= 1 && !state.sources.standing.has(replace) ? 0 : latestResponse(state);
      for (const [index, length] of replaceStanding(state.sources, replace, parts))
        addByIndex(state, response, index, length);
    },
    tool_call(state, { at, nested, action }) {
      if (nested) return;
      state.isUnbilled = at.response > state.responses;
      if (action.type === "edit") add(state, at.response, EDITS, lengthOfChanges(action));
    },
    compaction: (state) => addByIndex(state, state.responses, NO_SOURCE, 0),
    tool_result(state, result) {
      const { call, text } = result;
      if (call && !call.nested)
        add(state, call.at.response, sourceOfResult(result, call, state.workspace), text.length);
    },
    model_attempt(state, { usage }) {
      if (!usage) return;
      state.responses++;
      state.isUnbilled = false;
    },
  },
  finish: ({ sources, blocks, numbers }) => ({
    sources: JSON.stringify(sources.list),
    additions: [...blocks, ...numbers].join(),
  }),
};
