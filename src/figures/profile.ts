import { providerIdOf, type SessionInfo } from "../core/event.js";
import type { Profile } from "../core/facts.js";
import type { Fold } from "../core/fold.js";
import { addRow, finishLedger, type LedgerDraft, startLedger } from "../core/ledger.js";
import { addTokens, noTokens } from "../core/tokens.js";
import { redactedData } from "../privacy/gate.js";
import { getOrAdd } from "../util/collections.js";
import { shortName } from "./subject.js";

interface State {
  info: SessionInfo;
  totals: Omit<Profile, keyof SessionInfo | "ledger">;
  /** Each model's index in the ledger. */
  models: Map<string, number>;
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
      compactions: 0,
      hookRuns: 0,
      responses: 0,
      tokens: noTokens(),
    },
    models: new Map(),
    ledger: startLedger(),
  }),
  on: {
    session_info({ info, totals }, event) {
      const { at, workspace, moved, version, model, parentId, helper, forkOf, needsBase } = redactedData(event);
      totals.startedAt ??= at.time;
      if (moved || info.workspace === undefined) info.workspace = workspace;
      info.version = version ?? info.version;
      info.model = model ?? info.model;
      info.parentId ??= parentId;
      info.helper ??= helper;
      info.forkOf ??= forkOf;
      info.needsBase ||= needsBase;
    },
    entry({ totals }, { at }) {
      totals.entries++;
      totals.startedAt ??= at.time;
      totals.endedAt = at.time ?? totals.endedAt;
    },
    run_start: ({ totals }) => void totals.runs++,
    compaction: ({ totals }) => void totals.compactions++,
    hook: ({ totals }) => void totals.hookRuns++,
    model_attempt({ info, totals, models, ledger }, attempt) {
      const { model = info.model, usage } = attempt;
      if (!usage) return;
      totals.responses++;
      addTokens(totals.tokens, usage);
      const modelIndex = model === undefined ? -1 : getOrAdd(models, model, () => models.size);
      addRow(ledger, providerIdOf(attempt) ?? "", modelIndex, usage);
    },
  },
  // V8 is slow to spread two objects into one.
  finish: ({ info, totals, models, ledger }) =>
    Object.assign({}, info, totals, {
      endedAt: totals.endedAt ?? totals.startedAt,
      ledger: finishLedger(ledger, [...models.keys()].map(shortName)),
    }),
};
