import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import { causeOf, DoctorError } from "../../core/errors.js";
import type { Session } from "../../core/session.js";
import { CoverageLog } from "../../io/coverage-log.js";
import { xdgFolder } from "../../io/environment.js";
import type { Inspection, Link, Links, ReservedTurn } from "../kit/inspection.js";
import { ApiLog } from "./api-log.js";
import { validateApiLog } from "./api-validation.js";
import { delegateLinks, observerIds, readSideFiles } from "./background.js";
import { optionalList, text } from "./fields.js";
import { ERAS, eraOfCaller, Layout } from "./layout.js";
import { readMutations } from "./mutations.js";
import { checkPlugins } from "./plugins.js";
import { bucketFolders, findLinked, orphans, stateRoot } from "./store.js";
import { summary } from "./summary.js";
import { readTranscript } from "./transcript.js";

/** The form of the ids that the runtime makes from an entry's index. */
const RESERVED_TURN_ID = /^turn_[0-9]+$/;

const readingFor = (env: Environment): CoverageLog => new CoverageLog(env.strict === true);

function links(session: Session, env: Environment): Links {
  const reading = readingFor(env);
  try {
    const files = readSideFiles(session, reading, env);
    const observers = observerIds(files.layout).map((id): Link => {
      const observer = findLinked(files.layout, id, env);
      return { session_id: id, transcript_ref: observer?.ref, edge: "observer", session: observer };
    });
    const { corrupt_count, unreadable } = reading.finish();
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

export const inspection: Inspection = {
  stateRoot: (env) => stateRoot(env),
  buckets: (env) => bucketFolders(env, []).map((folder) => basename(folder)),
  orphans,
  summary,
  links,
  resultTool: (session) => new Layout(session.path).resultTool,
  mutations: (session) => readMutations(new Layout(session.path).mutations, session.id),
  validateAttempts: (session) => validateApiLog(new Layout(session.path).apiLog),
  plugins: (storeRoot, env) => checkPlugins(storeRoot ? resolve(env.cwd, storeRoot) : defaultPluginStore(env), env),

  paths(session, env) {
    const layout = new Layout(session.path);
    return {
      api_log_path: layout.apiLog,
      meta_path: layout.metaFile,
      jobs_path: layout.jobs,
      delegates_path: layout.era(env) === "serf" ? undefined : layout.delegates,
      mutations_path: layout.mutations,
    };
  },

  background(session, env) {
    const reading = readingFor(env);
    const { jobLog, delegates, failures, diagnostics } = readSideFiles(session, reading, env);
    return {
      jobs: [...jobLog.jobs.values()],
      watches: jobLog.watches(),
      delegates: optionalList(delegates),
      failures: optionalList(failures),
      diagnostics: optionalList(diagnostics),
      coverage: reading.finish(),
    };
  },

  reservedTurns(session, env) {
    const reading = readingFor(env);
    const turns: ReservedTurn[] = [];
    let index = 0;
    readTranscript(session.path, reading, {
      entry(turn) {
        index++;
        const id = text(turn.stable_turn_id);
        if (RESERVED_TURN_ID.test(id)) turns.push({ turn_id: id, entry_index: index, kind: text(turn.kind) });
      },
    });
    return { turns, coverage: reading.finish() };
  },

  attempts(session, env, sink) {
    const reading = readingFor(env);
    const log = new ApiLog(new Layout(session.path).apiLog, reading, sink.settlement);
    try {
      for (let attempt = log.next(); attempt; attempt = log.next()) sink.attempt(attempt);
    } finally {
      log.close();
    }
    return reading.finish();
  },
};
