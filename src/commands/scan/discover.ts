import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { AGENTS, agentNamed, agentsIn } from "../../agents/registry.js";
import type { Agent } from "../../core/agent.js";
import type { Environment } from "../../core/environment.js";
import { causeOf, FileError } from "../../core/errors.js";
import type { Listing, Session, Unreadable } from "../../core/session.js";
import { listFolder, measureFiles } from "../../io/files.js";
import { plainName } from "../../io/log-files.js";
import { familyOf, sessionsAtPath } from "../../sessions/select.js";
import { byText } from "../../util/collections.js";
import { shellLine } from "../../util/shell-quote.js";

const SKIPPED_FOLDERS = new Set([".git", "node_modules"]);

const isJsonLines = (path: string): boolean => plainName(path).endsWith(".jsonl");

const isLog = (path: string): boolean =>
  isJsonLines(path) || AGENTS.some(({ store }) => store.otherLogs?.test(plainName(path)) || store.stateDirOf?.(path));

/** The real paths of the given files and of the logs under the given folders, each once and in order. */
function findFiles(inputs: readonly string[], unreadable: Unreadable[]): string[] {
  const files = new Set<string>();
  const walked = new Set<string>();
  const walk = (folder: string): void => {
    if (walked.has(folder)) return;
    walked.add(folder);
    for (const entry of listFolder(folder, unreadable)) {
      const path = join(folder, entry.name);
      if (SKIPPED_FOLDERS.has(entry.name)) continue;
      if (entry.isSymbolicLink()) follow(path, isLog(path));
      else if (entry.isDirectory()) walk(path);
      else if (isLog(path)) files.add(path);
    }
  };
  const follow = (path: string, wanted: boolean): void => {
    try {
      const real = realpathSync.native(path);
      if (statSync(real).isDirectory()) walk(real);
      else if (wanted) files.add(real);
    } catch {
      if (wanted) files.add(path); // Reading it gives the cause.
    }
  };
  for (const input of inputs) follow(input, true);
  return [...files].sort();
}

/** A session may go on in a further file, and a file may be there both plain and compressed. */
function joined(first: Session, second: Session): Session {
  if (first.files.some((file) => basename(plainName(file)) === basename(plainName(second.path)))) return first;
  const files = [...first.files, second.path].sort(byText(basename));
  const [path = first.path] = files;
  return { ...first, path, ref: path, files, ...measureFiles(files) };
}

interface WholeStore {
  agent: Agent;
  stateDir: string;
}

function storeHolding(path: string): WholeStore | undefined {
  for (const agent of AGENTS) {
    const stateDir = agent.store.stateDirOf?.(path);
    if (stateDir) return { agent, stateDir };
  }
  return undefined;
}

function whyNotScanned({ agent, stateDir }: WholeStore): string {
  const command = shellLine(["agent-doctor", "diagnose", "--all", "--runtime", agent.name, "--state-dir", stateDir]);
  return `it holds sessions of ${agent.title}, which scan does not read; run \`${command}\``;
}

/** An agent that resumes a session of an older format copies it into a log, and leaves the old file beside it. */
function withoutSuperseded(found: readonly FoundSession[]): FoundSession[] {
  const placeOf = ({ id, path }: Session): string => `${id}\0${dirname(path)}`;
  const logs = new Set(found.flatMap(({ session }) => (isJsonLines(session.path) ? placeOf(session) : [])));
  const isOlder = ({ runtime, path }: Session): boolean =>
    agentNamed(runtime).store.otherLogs?.test(plainName(path)) ?? false;
  return found.filter(({ session }) => !(isOlder(session) && logs.has(placeOf(session))));
}

export interface FoundSession {
  session: Session;
  /** The files through which the session was found. */
  sources: string[];
}

/** The sessions in some files and folders, of whatever agents. Side files are passed over. */
export function discover(
  inputs: readonly string[],
  env: Environment,
): { found: FoundSession[] } & Pick<Listing, "unreadable"> {
  const unreadable: Unreadable[] = [];
  const found = new Map<string, FoundSession>();
  const wanted = agentsIn(env);
  const anyRuntime = { ...env, runtime: undefined };
  const paths = inputs.map((input) => resolve(env.cwd, input));
  for (const path of findFiles(paths, unreadable)) {
    const store = storeHolding(path);
    if (store) {
      if (wanted.includes(store.agent)) unreadable.push({ path, error: whyNotScanned(store) });
      continue;
    }
    try {
      // A subagent of an unattended run has no file of its own to be found by.
      const held = sessionsAtPath(path, anyRuntime).flatMap((one) => (one.headless ? familyOf(one, env) : one));
      for (const recognized of held) {
        // A log's ref is its main file, which need not be the one that was found.
        const session = recognized.headless ? recognized : { ...recognized, ref: recognized.path };
        const runtime = agentNamed(session.runtime);
        if (!wanted.includes(runtime)) continue;
        // Files that one lease guards are one session.
        const key = `${session.id}\0${runtime.store.leasePath?.(session) ?? plainName(session.path)}`;
        const known = found.get(key);
        found.set(key, {
          session: known ? joined(known.session, session) : session,
          sources: [...(known?.sources ?? []), path],
        });
      }
    } catch (error) {
      const failedToOpen = error instanceof FileError;
      if (!failedToOpen && AGENTS.some(({ store }) => store.sideFiles?.test(plainName(path)))) continue;
      unreadable.push({ path, error: failedToOpen ? error.reason : causeOf(error).replace(path, "it") });
    }
  }
  return { found: withoutSuperseded([...found.values()]), unreadable };
}
