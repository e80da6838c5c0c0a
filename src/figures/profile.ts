import { providerIdOf, type SessionInfo } from "../core/event.js";
import type { Profile } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import { addRow, finishLedger, type LedgerDraft, type Service, startLedger } from "../core/ledger.js";
import { pointTo } from "../core/place.js";
import { addTokens, noTokens } from "../core/tokens.js";
import { redactedData } from "../privacy/gate.js";
import { getOrAdd } from "../util/collections.js";
import { HOUR_MS } from "../util/format.js";
import { shortName } from "../work/names.js";

const LONGEST_TITLE = 120;

interface State {
  info: SessionInfo;
  totals: Omit<Profile, keyof SessionInfo | "ledger" | "allowances">;
  /** Each with its index in the ledger. */
  services: Map<string, { index: number; service: Service }>;
  /** By limit and hour. */
  allowances: Map<string, Profile["allowances"][number]>;
  ledger: LedgerDraft;
}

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
      responses: 0,
      tokens: noTokens(),
      cacheUnrecordedTokens: 0,
      longCacheWrite: 0,
    },
    services: new Map(),
    allowances: new Map(),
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
    user_input({ totals }, prompt) {
      totals.firstPrompt ??= pointTo(prompt);
    },
    allowance({ allowances }, { at: { time }, limit, windowMinutes, usedPercent, resetsAt }) {
      if (time === null) return;
      const key = `${limit && shortName(limit)} ${windowMinutes} ${Math.floor(time / HOUR_MS)}`;
      if (usedPercent > (allowances.get(key)?.usedPercent ?? -1))
        allowances.set(key, { time, limit: limit && shortName(limit), windowMinutes, usedPercent, resetsAt });
    },
    compaction: ({ totals }) => void totals.compactions++,
    hook: ({ totals }) => void totals.hookRuns++,
    model_attempt({ info, totals, services, ledger }, attempt) {
      const { at, model = info.model, provider = info.provider, tier, usage } = attempt;
      if (!usage) return;
      totals.responses++;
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
  finish: ({ info, totals, services, allowances, ledger }) =>
    Object.assign({}, info, totals, {
      endedAt: totals.endedAt ?? totals.startedAt,
      allowances: [...allowances.values()],
      ledger: finishLedger(
        ledger,
        [...services.values()].map(({ service }) => service),
      ),
    }),
};
