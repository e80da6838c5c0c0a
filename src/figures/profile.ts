import { providerIdOf, type SessionInfo } from "../core/event.js";
import type { Profile } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import {
  addAddition,
  addRow,
  finishLedger,
  type LedgerDraft,
  type Service,
  type Source,
  startLedger,
} from "../core/ledger.js";
import { pointTo } from "../core/place.js";
import { addTokens, noTokens } from "../core/tokens.js";
import { redactedData } from "../privacy/gate.js";
import { getOrAdd } from "../util/collections.js";
import { HOUR_MS } from "../util/format.js";
import { hasFailed } from "../work/failure.js";
import { shortName } from "../work/names.js";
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

const LONGEST_TITLE = 120;
const EDITS: Source = { kind: "model", name: "earlier edits" };
const NOTICES: Source = { kind: "attachment", name: "notices" };

interface State {
  info: SessionInfo;
  totals: Omit<Profile, keyof SessionInfo | "ledger" | "allowances">;
  /** Each with its index in the ledger. */
  services: Map<string, { index: number; service: Service }>;
  sources: Sources;
  /** By limit and hour. */
  allowances: Map<string, Profile["allowances"][number]>;
  ledger: LedgerDraft;
  /** The model has answered since the last response was counted. */
  isUnbilled: boolean;
  /** The length of the latest notice. */
  lastNotice?: number;
}

function add({ ledger, sources }: State, response: number, source: Source, length: number): void {
  addAddition(ledger, response, indexOfSource(sources, source), length);
}

/** Some logs count a response only when the next one starts, and what comes between them belongs after it. */
const latestResponse = ({ totals, isUnbilled }: State): number => totals.responses + Number(isUnbilled);

export const profileFold: Fold<State, Profile> = {
  start: () => ({
    info: {},
    totals: {
      startedAt: null,
      endedAt: null,
      entries: 0,
      runs: 0,
      turnStarts: [],
      answers: 0,
      compactions: 0,
      hookRuns: 0,
      failedCalls: 0,
      responses: 0,
      tokens: noTokens(),
      cacheUnrecordedTokens: 0,
      longCacheWrite: 0,
    },
    services: new Map(),
    sources: newSources(),
    allowances: new Map(),
    isUnbilled: false,
    ledger: startLedger(),
  }),
  on: {
    session_info({ info, totals }, event) {
      const { at, workspace, moved, version, model, provider, costs, title, ...family } = redactedData(event);
      const { parentId, helper, forkOf, needsBase, copiedUntil } = family;
      totals.startedAt ??= at.time;
      if (moved || info.workspace === undefined) info.workspace = workspace;
      info.version = version ?? info.version;
      info.model = model ?? info.model;
      info.provider = provider ?? info.provider;
      info.costs = costs ?? info.costs;
      info.copiedUntil ??= copiedUntil;
      info.title = title?.slice(0, LONGEST_TITLE) ?? info.title;
      info.parentId ??= parentId;
      info.helper ??= helper;
      info.forkOf ??= forkOf;
      info.needsBase ||= needsBase;
    },
    entry({ totals }, { at, label }) {
      if (label === "ASSISTANT") totals.answers++;
      totals.entries++;
      totals.startedAt ??= at.time;
      totals.endedAt = at.time ?? totals.endedAt;
    },
    turn_start({ totals }, { at }) {
      totals.runs++;
      totals.turnStarts.push([at.time, totals.responses]);
    },
    user_input(state, prompt) {
      state.totals.firstPrompt ??= pointTo(prompt);
      add(state, latestResponse(state), { kind: "prompt", name: "typed" }, prompt.text.length);
    },
    notice(state, { text, steering }) {
      state.lastNotice = text.length;
      add(state, latestResponse(state), steering ? { kind: "attachment", name: steering } : NOTICES, text.length);
    },
    instructions(state, { source, name, text }) {
      const kind = source === "file" ? "instructions" : "skill";
      // A text that came as a notice is counted once, under its own name.
      if (text.length === state.lastNotice) add(state, latestResponse(state), NOTICES, -text.length);
      add(state, latestResponse(state), { kind, name: nameOfPath(name, state.info.workspace) }, text.length);
    },
    prompt_parts(state, { parts, replace }) {
      if (replace === undefined) {
        for (const [index, length] of lengthsBySource(state.sources, parts))
          addAddition(state.ledger, latestResponse(state), index, length);
        return;
      }
      // The first list of its kind may be logged after the first request, which carried it too.
      const response = state.totals.responses <= 1 && !state.sources.standing.has(replace) ? 0 : latestResponse(state);
      for (const [index, length] of replaceStanding(state.sources, replace, parts))
        addAddition(state.ledger, response, index, length);
    },
    allowance({ allowances }, { at: { time }, limit, windowMinutes, usedPercent, resetsAt }) {
      if (time === null) return;
      const key = `${limit && shortName(limit)} ${windowMinutes} ${Math.floor(time / HOUR_MS)}`;
      if (usedPercent > (allowances.get(key)?.usedPercent ?? -1))
        allowances.set(key, { time, limit: limit && shortName(limit), windowMinutes, usedPercent, resetsAt });
    },
    tool_call(state, { at, nested, action }) {
      if (nested) return;
      state.isUnbilled = at.response > state.totals.responses;
      if (action.type === "edit") add(state, at.response, EDITS, lengthOfChanges(action));
    },
    compaction({ totals, ledger }) {
      totals.compactions++;
      addAddition(ledger, totals.responses, -1, 0);
    },
    tool_result(state, result) {
      const { call, text } = result;
      if (call?.nested) return;
      if (hasFailed(result)) state.totals.failedCalls++;
      if (call) add(state, call.at.response, sourceOfResult(result, call, state.info.workspace), text.length);
    },
    hook: ({ totals }) => void totals.hookRuns++,
    model_attempt(state, attempt) {
      const { info, totals, services, ledger } = state;
      const { at, model = info.model, provider = info.provider, tier, usage } = attempt;
      if (!usage) return;
      totals.responses++;
      state.isUnbilled = false;
      addTokens(totals.tokens, usage);
      totals.longCacheWrite += attempt.longCacheWrite ?? 0;
      if (attempt.cacheUnrecorded) totals.cacheUnrecordedTokens += usage.input;
      const { index } = getOrAdd(services, `${model} ${provider} ${tier}`, () => ({
        index: services.size,
        service: { model: model && shortName(model), provider: provider && shortName(provider), tier },
      }));
      addRow(ledger, { id: providerIdOf(attempt) ?? "", serviceIndex: index, time: at.time }, usage, attempt);
    },
  },
  // V8 is slow to spread two objects into one.
  finish: ({ info, totals, services, sources, allowances, ledger }) =>
    Object.assign({}, info, totals, {
      endedAt: totals.endedAt ?? totals.startedAt,
      allowances: [...allowances.values()],
      ledger: finishLedger(
        ledger,
        [...services.values()].map(({ service }) => service),
        sources.list,
      ),
    }),
};
