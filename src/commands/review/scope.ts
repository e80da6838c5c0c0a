import { agentsIn } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { causeOf, DoctorError, UsageError } from "../../core/errors.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { lastActivityOf, type ScopeOptions } from "../../diagnosis/reading/scope.js";
import { readScope } from "../../diagnosis/reading/sessions.js";
import { safeText } from "../../privacy/gate.js";
import { currentSession } from "../../sessions/current-session.js";
import { firstWordsOf } from "../../sessions/pointed.js";
import { topmost } from "../../sessions/relatives.js";
import { askUser, canAsk } from "../../terminal/question.js";
import { isoTime } from "../../util/format.js";

/** Which sessions are reviewed. */

const SESSIONS_OFFERED = 5;
const LONGEST_TITLE = 50;

async function git(env: Environment, ...args: string[]): Promise<string> {
  const { spawnSync } = await import("node:child_process");
  const { stdout, stderr, status, error } = spawnSync("git", args, { cwd: env.cwd, env: env.vars, encoding: "utf8" });
  if (status === 0) return stdout.trim();
  throw new DoctorError(
    `--since-commit: git failed in ${env.cwd}: ${error ? causeOf(error) : stderr.split("\n", 1)[0]}`,
  );
}

async function sinceCommitScope(revision: string, env: Environment): Promise<ScopeOptions> {
  // A setting of the repository's could make `log` run a program to check signatures.
  const since = await git(env, "log", "-1", "--no-show-signature", "--format=%cI", "--end-of-options", revision, "--");
  if (!since) throw new UsageError(`--since-commit takes one commit, and "${revision}" names none`);
  return { since, workspace: await git(env, "rev-parse", "--show-toplevel") };
}

/** Undefined if nothing names a session. */
export async function scopeOf(
  { selectors, sinceCommit }: { selectors: string[]; sinceCommit?: string },
  env: Environment,
): Promise<ScopeOptions | undefined> {
  if (sinceCommit !== undefined && selectors.length > 0)
    throw new UsageError("give selectors or --since-commit, but not both");
  if (sinceCommit !== undefined) return sinceCommitScope(sinceCommit, env);
  if (selectors.length > 0) return { selectors };
  const isInSession = agentsIn(env).some(({ currentSession: told }) => told && env.vars[told.variable]);
  return isInSession ? { selectors: [currentSession(env).ref] } : undefined;
}

function rowOf(member: DiagnosedSession, withWords: boolean): string {
  const time = isoTime(lastActivityOf(member))?.slice(0, 16).replace("T", " ");
  return safeText(
    [member.session.ref, `${time} UTC`, withWords && firstWordsOf(member, LONGEST_TITLE)].filter(Boolean).join("  "),
  );
}

/** The latest is never guessed. Without a terminal to ask at, the list is the error's message. */
export async function askForSession(env: Environment, withWords: boolean): Promise<ScopeOptions> {
  const { members } = await readScope({ workspace: env.cwd }, env);
  const latest = topmost(members)
    .filter(({ helper }) => !helper)
    .sort((a, b) => lastActivityOf(b) - lastActivityOf(a))
    .slice(0, SESSIONS_OFFERED);
  if (latest.length === 0)
    throw new UsageError(`found no session of ${env.cwd}; name one (\`agent-doctor sessions\` lists them)`);
  const rows = latest.map((member) => rowOf(member, withWords));
  if (!canAsk())
    throw new UsageError(`name the session to review. The latest of this workspace:\n  ${rows.join("\n  ")}`);
  const list = rows.map((row, index) => `${index + 1}  ${row}\n`).join("");
  const typed = await askUser(`${list}Review which session? (1-${rows.length}) `);
  const chosen = latest[Number(typed) - 1];
  if (!chosen) throw new UsageError("no session was chosen");
  return { selectors: [chosen.session.ref] };
}
