import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { ReadOptions } from "../../core/agent.js";
import type { Coverage } from "../../core/coverage.js";
import type { Environment } from "../../core/environment.js";
import { causeOf, DoctorError, FileError } from "../../core/errors.js";
import type { EventSink } from "../../core/event.js";
import { asText } from "../../core/json.js";
import type { Session } from "../../core/session.js";
import { xdgFolder } from "../../io/environment.js";
import { ApiLog } from "./api-log.js";
import { validateApiLog } from "./api-validation.js";
import { delegateLinks, observerIds, readSideFiles } from "./background.js";
import { optionalList } from "./fields.js";
import type { AttemptSink, Background, Link, Links, ReservedTurn, SessionPaths } from "./go-schema.js";
import { ERAS, eraOfCaller, Layout } from "./layout.js";
import { readMutations } from "./mutations.js";
import { checkPlugins } from "./plugins.js";
import { reading, strictReading } from "./read.js";
import { bucketFolders, findLinked, orphans, stateRoot } from "./store.js";
import { coverageFor, isStrict } from "./strict.js";
import { summary } from "./summary.js";
import { readTranscript } from "./transcript.js";

/** The form of the ids that the runtime makes from an entry's index. */
const RESERVED_TURN_ID = /^turn_[0-9]+$/;

function read(session: Session, env: Environment, sink: EventSink, options?: ReadOptions): Coverage {
  const reader = (env.standsInFor ? strictReading : reading).open(session, sink, options);
  reader.advance();
  return reader.finish();
}

/** Streams the API log. If that cannot be opened, the attempts come from the transcript. */
function attempts(session: Session, env: Environment, sink: AttemptSink): { coverage: Coverage; fromOwnLog: boolean } {
  const coverage = coverageFor(env);
  let log: ApiLog | undefined;
  try {
    log = new ApiLog(new Layout(session.path).apiLog, coverage, sink.settlement);
    for (let attempt = log.next(); attempt; attempt = log.next()) sink.attempt(attempt);
  } catch (error) {
    if (!(error instanceof FileError) || isStrict(coverage)) throw error;
    const ofTranscript = read(session, env, sink.attempt, { conversationOnly: true });
    ofTranscript.unreadable.push({ path: error.path, error: error.reason });
    return { coverage: ofTranscript, fromOwnLog: false };
  } finally {
    log?.close();
  }
  return { coverage: coverage.finish(), fromOwnLog: true };
}

function links(session: Session, env: Environment): Links {
  const coverage = coverageFor(env);
  try {
    const files = readSideFiles(session, coverage, env);
    const observers = observerIds(files.layout).map((id): Link => {
      const observer = findLinked(files.layout, id, env);
      return { session_id: id, transcript_ref: observer?.ref, edge: "observer", session: observer };
    });
    const { corrupt_count, unreadable } = coverage.finish();
    const damage = corrupt_count + unreadable.length > 0 ? ["jobs or delegates partly unreadable"] : [];
    const note = [...files.diagnostics, ...damage].join("; ") || undefined;
    return { links: [...delegateLinks(files, env), ...observers], failures: optionalList(files.failures), note };
  } catch (error) {
    if (!(error instanceof DoctorError)) throw error;
    return { links: [], note: `jobs or delegates unreadable: ${causeOf(error)}` };
  }
}

function defaultPluginStore(env: Environment): string {
  const storeOf = (era: string): string => join(xdgFolder(env, "XDG_CONFIG_HOME"), era, "plugins");
  return storeOf(eraOfCaller(env) ?? ERAS.find((era) => existsSync(storeOf(era))) ?? ERAS[0]);
}

/** The records that serf keeps beyond events. In a run that stands in for its doctor, damage is an error. */
export const inspection = {
  read,
  attempts,
  stateRoot,
  /** The names of the buckets, those without sessions too. */
  buckets: (env: Environment) => bucketFolders(env, []).map((folder) => basename(folder)),
  orphans,
  summary,
  links,
  resultTool: (session: Session) => new Layout(session.path).resultTool,
  mutations: (session: Session) => readMutations(new Layout(session.path).mutations, session.id),
  validateAttempts: (session: Session) => validateApiLog(new Layout(session.path).apiLog),
  plugins: (storeRoot: string | undefined, env: Environment) =>
    checkPlugins(storeRoot ? resolve(env.cwd, storeRoot) : defaultPluginStore(env), env),

  paths(session: Session, env: Environment): SessionPaths {
    const layout = new Layout(session.path);
    return {
      api_log_path: layout.apiLog,
      meta_path: layout.metaFile,
      jobs_path: layout.jobs,
      delegates_path: layout.era(env) === "serf" ? undefined : layout.delegates,
      mutations_path: layout.mutations,
    };
  },

  background(session: Session, env: Environment): Background {
    const coverage = coverageFor(env);
    const { jobLog, delegates, failures, diagnostics } = readSideFiles(session, coverage, env);
    return {
      jobs: [...jobLog.jobs.values()],
      watches: jobLog.watches(),
      delegates: optionalList(delegates),
      failures: optionalList(failures),
      diagnostics: optionalList(diagnostics),
      coverage: coverage.finish(),
    };
  },

  reservedTurns(session: Session, env: Environment): { turns: ReservedTurn[]; coverage: Coverage } {
    const coverage = coverageFor(env);
    const turns: ReservedTurn[] = [];
    let index = 0;
    readTranscript(session.path, coverage, {
      entry(turn) {
        index++;
        const id = asText(turn.stable_turn_id);
        if (RESERVED_TURN_ID.test(id)) turns.push({ turn_id: id, entry_index: index, kind: asText(turn.kind) });
      },
    });
    return { turns, coverage: coverage.finish() };
  },
};
