import { providerIdOf, type SessionInfo, type Tokens } from "../core/event.js";
import type { Fold } from "../core/fold.js";
import { type Ledger, LedgerWriter } from "../core/ledger.js";
import { addTokens, noTokens } from "../core/tokens.js";
import { redactedData } from "../privacy/gate.js";
import { shortName } from "./subject.js";

const MAX_MODELS = 50;

/** Who a session is, and what it spent. */
export interface Profile extends SessionInfo {
  startedAt: number | null;
  endedAt: number | null;
  entries: number;
  runs: number;
  compactions: number;
  /** How many hook runs the log shows, whatever their outcome. */
  hookRuns: number;
  responses: number;
  tokens: Tokens;
  ledger: Ledger;
}

export function profileFold(): Fold<Profile> {
  const info: SessionInfo = {};
  const counts = { entries: 0, runs: 0, compactions: 0, hookRuns: 0, responses: 0 };
  const tokens = noTokens();
  const models: string[] = [];
  const ledger = new LedgerWriter();
  let startedAt: number | null = null;
  let endedAt: number | null = null;

  function modelIndex(model: string | undefined): number {
    if (model !== undefined && !models.includes(model) && models.length < MAX_MODELS) models.push(model);
    return model === undefined ? -1 : models.indexOf(model);
  }

  return {
    on: {
      session_info({ at, workspace, version, model, parentId, helper, forkOf, needsBase }) {
        startedAt ??= at.time;
        info.workspace ??= workspace;
        info.version = version ?? info.version;
        info.model = model ?? info.model;
        info.parentId ??= parentId;
        info.helper ??= helper;
        info.forkOf ??= forkOf;
        info.needsBase ||= needsBase;
      },
      entry({ at }) {
        counts.entries++;
        startedAt ??= at.time;
        endedAt = at.time ?? endedAt;
      },
      run_start: () => void counts.runs++,
      compaction: () => void counts.compactions++,
      hook: () => void counts.hookRuns++,
      model_attempt(attempt) {
        const { model, usage } = attempt;
        if (!usage) return;
        counts.responses++;
        addTokens(tokens, usage);
        ledger.add(providerIdOf(attempt) ?? "", modelIndex(model ?? info.model), usage);
      },
    },
    // V8 is slow to spread two objects into one.
    finish: () =>
      Object.assign({}, redactedData(info), counts, {
        startedAt,
        endedAt: endedAt ?? startedAt,
        tokens,
        ledger: ledger.finish(models.map(shortName)),
      }),
  };
}
