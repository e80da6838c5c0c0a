import { agentsIn, findAgent, withInstall } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError, UsageError } from "../../core/errors.js";
import type { Session } from "../../core/session.js";
import { VERSION } from "../../core/version.js";
import { diagnoseScope } from "../../diagnosis/diagnose.js";
import { traceSession } from "../../figures/trace.js";
import { examineInstall } from "../../install/examine.js";
import { planFixes } from "../../install/settings/mend/plan.js";
import { chosenWorkspace } from "../../install/workspace.js";
import { isFolder } from "../../io/files.js";
import { inspectLock } from "../../locks/report.js";
import { safeData, safeJson } from "../../privacy/gate.js";
import { readSession } from "../../sessions/read.js";
import { familyOf, selectSession } from "../../sessions/select.js";
import { isoTime } from "../../util/format.js";
import { shellLine } from "../../util/shell-quote.js";
import { destinationOf, writeOutput } from "../kit/output.js";
import { writeSession } from "../kit/redacted-export.js";
import { Archive, type ArchiveEntry } from "./archive.js";
import { type Case, describeCase, describeSystem, shareable, versionOf } from "./case.js";
import { reportMarkdown } from "./report.js";

const FORMAT = { format: "agent-doctor-bundle", format_version: 1 };
const ERRORS_QUOTED = 3;
const REDACTIONS = [
  "No settings file, credential, memory or crash report is included: only names, sizes and dates.",
  "Variables appear by name only, and base URLs without their credentials.",
  "The provider's latest error messages are quoted, redacted and cut short.",
  "The home folder is written as ~. Other folder names and session ids remain.",
];

export interface BundleOptions {
  /** A session's selector, or an agent's name for a bundle about its install alone. */
  subject?: string;
  out?: string;
  symptom?: string;
}

export interface BundleResult {
  path: string;
  bytes: number;
  files: ArchiveEntry[];
  redactions: readonly string[];
}

function loggedBy(session: Session): Case["logged"] {
  const logged: Case["logged"] = { errors: [] };
  readSession(session, (event) => {
    if (event.kind === "session_info") logged.version = event.version ?? logged.version;
    const message = event.kind === "model_attempt" && event.final ? event.error?.message : undefined;
    if (message) logged.errors = [...new Set([...logged.errors, message])].slice(-ERRORS_QUOTED);
  });
  return logged;
}

async function gather(env: Environment, subject: string): Promise<Case> {
  const session = findAgent(subject) ? undefined : selectSession(subject, env);
  const diagnosis = session && (await diagnoseScope({ selectors: [session.ref], cache: false }, env));
  const lock = session && (await inspectLock(env, session, { watchMs: 0 }));
  const within = { ...env, runtime: session?.runtime ?? subject };
  const workspace = chosenWorkspace(lock?.workspace && isFolder(lock.workspace) ? lock.workspace : undefined, env);
  const [agent] = withInstall(agentsIn(within));
  if (!agent) throw new DoctorError(`${within.runtime} has no install checks`);
  return {
    install: await examineInstall(within, agent, workspace),
    fixes: planFixes(within, await agent.install(), workspace).edits.map(({ fix }) => fix),
    family: session ? familyOf(session, env) : [],
    findings: diagnosis?.findings.map(shareable) ?? [],
    lock,
    logged: session ? loggedBy(session) : { errors: [] },
  };
}

/** Plain data with the home folder, and so the user's name, taken out of every path. */
function withoutHome<Data>(data: Data, home: string): Data {
  if (home.length < 2) return data;
  // A project's folder in a store is often its path with hyphens for slashes.
  const spellings = [home, home.replace(/[^A-Za-z0-9]/g, "-")].map((text) => text.replace(/\W/g, "\\$&"));
  // Linear: two literals, with nothing that repeats.
  const pattern = new RegExp(`(?<!\\w)(?:${spellings.join("|")})(?![\\w.])`, "g");
  return JSON.parse(JSON.stringify(data), (_, value) =>
    typeof value === "string" ? value.replace(pattern, "~") : value,
  );
}

function fill(env: Environment, archive: Archive, known: Case, symptom: string | undefined): string[] {
  const { install, family, findings, lock } = known;
  const addJson = (name: string, data: unknown): void =>
    archive.add(name, (write) => write(`${safeJson(withoutHome(data, env.home), 2)}\n`));
  const redactions = [...REDACTIONS];
  addJson("checks.json", install);
  addJson("crashes.json", install.checks.find(({ layer }) => layer === "crashes") ?? null);
  if (family[0]) {
    redactions.push(...archive.add("export.json", (write) => writeSession(family, write)).redactions);
    addJson("trace.json", traceSession(family[0], { allRuns: true }));
    addJson("findings.json", findings);
    addJson("lock.json", lock ?? null);
  }
  const lastResort = shellLine(["agent-doctor", "check", install.runtime]);
  const report = safeData(withoutHome({ ...describeCase(known), symptom, redactions, lastResort }, env.home));
  archive.add("report.md", (write) => write(reportMarkdown(report)));
  addJson("manifest.json", {
    ...FORMAT,
    generator: `agent-doctor ${VERSION}`,
    created_at: isoTime(env.now),
    platform: env.platform,
    system: describeSystem(),
    runtime: install.runtime,
    runtime_version: versionOf(install) ?? null,
    sessions: family.map((session) => session.id),
    redactions,
    files: archive.entries,
  });
  archive.end();
  return redactions;
}

/** Writes one zip file for a bug report. Nothing is uploaded. */
export async function bundle(
  env: Environment,
  { subject = env.runtime, out, symptom }: BundleOptions,
): Promise<BundleResult> {
  if (subject === undefined) throw new UsageError("name a session, or an agent for a bundle about its install alone");
  const known = await gather(env, subject);
  const stamp = isoTime(env.now)?.replace(/[-:]|\..*/g, "");
  const inputs = [
    ...known.family.flatMap(({ files }) => files),
    ...known.install.checks.flatMap(({ path }) => path ?? []),
  ];
  const path = destinationOf(out ?? `agent-doctor-${known.install.runtime}-${stamp}.zip`, env, inputs);
  const contents: Pick<BundleResult, "files" | "redactions"> = { files: [], redactions: [] };
  const bytes = await writeOutput(path, (write) => {
    const archive = new Archive(write);
    contents.redactions = fill(env, archive, known, symptom);
    contents.files = archive.entries;
  });
  return { path, bytes, ...contents };
}
