import { existsSync } from "node:fs";
import type { SessionInfo } from "../../core/event.js";
import { asObject, asTime, type JsonObject } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { digest } from "../../util/digest.js";
import { addTo } from "../../util/tally.js";
import type { LogFormat } from "../kit/log-reader.js";
import { type DecoderContext, type LogDecoder, logReading, USUAL_TOPICS } from "../kit/log-reader.js";
import { ApiLog, type ApiLogPlace, apiLogGoesOn } from "./api-log.js";
import { emitBackground, readSideFiles } from "./background.js";
import { Decoder, newTurnsState, type TurnsState } from "./decoder.js";
import { optionalText } from "./fields.js";
import { Layout } from "./layout.js";
import { isStrict, newCoverage } from "./strict.js";
import { requireStart, TRANSCRIPT_LINES, transcriptDecoder } from "./transcript.js";

/** A header names the parent of a delegate and of a fork alike. The meta file names only a fork's origin. */
function infoOf(header: JsonObject, meta: JsonObject): SessionInfo {
  const forkOf = optionalText(meta.parent_session_id);
  return {
    workspace: optionalText(header.working_dir) ?? optionalText(asObject(meta.env_info).working_dir),
    version: optionalText(header.build_version),
    model: optionalText(header.model) ?? optionalText(meta.model),
    provider: optionalText(header.profile_id) ?? optionalText(meta.profile_id),
    parentId: meta.is_subagent === true || !forkOf ? optionalText(header.parent_session_id) : undefined,
    forkOf: meta.is_subagent === true ? undefined : forkOf,
  };
}

interface State {
  started: boolean;
  turns: TurnsState;
  /** A digest of what was used of the meta file, which is rewritten as the session goes on. */
  meta: string;
  hasAttempts: boolean;
  /** Undefined if there was no API log. */
  apiLog: ApiLogPlace | undefined;
}

const digestOfMeta = (layout: Layout): string =>
  digest(JSON.stringify([infoOf({}, layout.meta.fields), layout.meta.fields.is_subagent === true, layout.resultTool]));

/** The transcript and the API log are read on from their places. The other files are small, and are read whole. */
function decoder(state: State, { session, out, coverage, options }: DecoderContext): LogDecoder {
  const wantsAttempts = !options.conversationOnly && !options.withoutAttempts && !isStrict(coverage);
  const layout = new Layout(session.path);
  const apiLog = wantsAttempts
    ? coverage.sideFile(() => new ApiLog(layout.apiLog, coverage, undefined, state.apiLog))
    : undefined;
  state.hasAttempts ||= coverage.sideFile(() => apiLog?.peek()) !== undefined;
  const onUnknown = (kind: string): void => addTo(coverage.unknownKinds, kind);
  const turns = new Decoder(state.turns, out, layout.resultTool, state.hasAttempts ? apiLog : undefined, onUnknown);
  return {
    decode: transcriptDecoder(state, coverage, {
      header(header, line) {
        out.moveTo(0, line.offset, asTime(header.created_at));
        const info = infoOf(header, layout.meta.fields);
        if (info.forkOf) state.turns.forkedAt = out.state.time;
        out.report({ kind: "session_info", ...info });
      },
      entry: (turn, record, line) => turns.entry(turn, record, line),
    }),
    prepareCheckpoint() {
      state.meta = digestOfMeta(layout);
      state.apiLog = apiLog?.place();
      return coverage.unreadable.length === 0 && (!apiLog || state.apiLog !== undefined);
    },
    afterLines() {
      requireStart(session.path, state, coverage);
      turns.emitLastAttempts();
    },
    close: () => apiLog?.close(),
    finish() {
      turns.finish();
      if (!options.conversationOnly) emitBackground(readSideFiles(session, coverage), state.turns.callOfJob, out);
      const { state: metaState, cause = "" } = layout.meta;
      if (metaState === "damaged") coverage.unreadable.push({ path: layout.metaFile, error: cause });
      return state.hasAttempts || !wantsAttempts ? [] : ["latency", "retries"];
    },
  };
}

function stillHolds({ meta, hasAttempts, apiLog, turns }: State, session: Session): boolean {
  const layout = new Layout(session.path);
  if (meta !== digestOfMeta(layout)) return false;
  if (!apiLog) return !existsSync(layout.apiLog);
  return apiLogGoesOn(
    layout.apiLog,
    apiLog,
    ({ at, groupId }) => !hasAttempts || (at.time ?? 0) <= turns.latestTime || groupId === turns.latestGroup,
  );
}

const FORMAT: LogFormat<State> = {
  records: [
    ...USUAL_TOPICS,
    "steering",
    "jobs",
    "latency",
    "retries",
    "hook_failures",
    "job_output",
    "result_tool",
    "watches",
    "mutations",
  ],
  usageComes: "before-content",
  lines: TRANSCRIPT_LINES,
  newState: () => ({ started: false, turns: newTurnsState(), meta: "", hasAttempts: false, apiLog: undefined }),
  decoder,
  stillHolds,
};

export const reading = logReading(FORMAT);
/** Reads what the Go tools read, and throws where they give up. */
export const strictReading = logReading({ ...FORMAT, newCoverage: () => newCoverage(true) });
