import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Invocation, type Reply, reply } from "../../commands/kit/command.js";
import { DoctorError } from "../../core/errors.js";
import { asObject, asString, isObject, type JsonObject, parseJson } from "../../core/json.js";
import { isPresent, readText } from "../../io/files.js";
import { writeAtomically } from "../../io/write.js";
import { outputPath } from "../../sessions/output-file.js";
import { oneLine } from "../../terminal/layout.js";
import { sha256 } from "../../util/digest.js";
import { plural } from "../../util/format.js";
import { type Archive, readArchive, refuse } from "./archive.js";
import { lacksBody, textParts, turnsOf } from "./turns.js";

const SESSION_ID = /^[0-9A-Za-z]{22}$/;
const HEADER_KEYS = new Map([
  ["system_prompt", "system_prompt"],
  ["initial_task", "task"],
  ["agent_tasks", "agent_tasks"],
]);
const LIMITATIONS = [
  "The text is the archive's, so its spacing and the borders of its parts may differ from the original's.",
  "Whatever was said after recovered_through is missing.",
  "Images, other media and the provider's signatures are missing.",
  "An output that the archive did not keep is replaced by a note, which does not say whether the call worked.",
  "Jobs, delegates, queues, tasks and processes are not restored.",
  "Attention records are only in source-snapshot.json.",
];

const pretty = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A surviving file of the session, whose `key` must name it. */
function ownFile(path: string, key: string, sessionId: string): { text: string; fields: JsonObject } {
  const text = readText(path);
  const fields = parseJson(text);
  if (!isObject(fields)) refuse(path, "it is not a JSON object");
  if (fields[key] !== sessionId) refuse(path, `its ${key} is not ${sessionId}`);
  return { text, fields };
}

/** An interrupt carries the id of the turn that it ended, and did not make that turn. */
function mutationIdsOf({ journal }: JsonObject = {}): Map<string, string> {
  return new Map(
    Object.entries(asObject(journal)).flatMap(([id, record]) => {
      const { stable_turn_id, method, rejection } = asObject(record);
      const turnId = asString(stable_turn_id);
      return turnId && !rejection && !String(method).includes("interrupt") ? [[turnId, id] as const] : [];
    }),
  );
}

function headerOf({ path, session, messages }: Archive, meta: JsonObject): JsonObject {
  const first = messages.find(({ source_subtype }) => source_subtype === "ASSISTANT");
  const archived = messages
    .filter(({ source_type }) => source_type === "header")
    .map(({ source_subtype: name, content }) => [
      HEADER_KEYS.get(name) ?? refuse(path, `its header has the unknown field "${name}"`),
      name === "agent_tasks" ? (parseJson(content) ?? refuse(path, "its agent_tasks are not JSON")) : content,
    ]);
  const fields: JsonObject = Object.fromEntries(archived);
  if (!fields.system_prompt) refuse(path, "it lacks the session's system prompt");
  return {
    kind: "header",
    format_version: 2,
    session_id: meta.id,
    created_at: meta.created_at,
    profile_id: meta.profile_id || first?.provider_id,
    model: meta.model || first?.model,
    working_dir: session.cwd,
    build_version: session.source_version || undefined,
    ...fields,
  };
}

/** Tells the model, when the session is resumed, what it must not rely on. */
function closingTurn({ session }: Archive, missing: number, now: number): JsonObject {
  const note = `[SESSION RECONSTRUCTION]\nThe transcript was lost, and this history was rebuilt from an archive that ends at ${session.ended_at}. Anything later is missing, as is the output of ${plural(missing, "call")}. No process, job or delegate that it mentions still runs. Look at the files and run the checks again before you go on.`;
  return {
    kind: "STEERING",
    message: { role: "user", content: textParts(note) },
    timestamp: new Date(now).toISOString(),
  };
}

function stage(folder: string, files: Record<string, string | undefined>): void {
  if (isPresent(folder)) throw new DoctorError(`will not write ${folder}: it exists already`);
  try {
    for (const [name, text] of Object.entries(files)) if (text !== undefined) writeAtomically(join(folder, name), text);
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}

/** Rebuilds a lost transcript from an AgentsView archive, into a new folder. It installs nothing. */
export function reconstruct({ args: [selector = ""], flags, env }: Invocation): Reply {
  const id = selector.replace(/^local:/, "");
  const [database, metaPath, journalPath, folder] = ["agentsviewDb", "meta", "mutations", "outputDir"]
    .map((name) => flags.text(name))
    .map((path) => path && resolve(env.cwd, path));
  if (!SESSION_ID.test(id)) throw new DoctorError(`"${selector}" is not a whole session id`);
  if (!database || !metaPath || !folder) throw new DoctorError("--agentsview-db, --meta and --output-dir are needed");
  outputPath(join(folder, "report.json"), env);
  const meta = ownFile(metaPath, "id", id);
  if (meta.fields.is_subagent || meta.fields.parent_session_id) refuse(metaPath, "it is that of a fork or a delegate");
  const journal = journalPath ? ownFile(journalPath, "session_id", id) : undefined;
  const archive = readArchive(database, id);
  const { session, messages, calls, results } = archive;
  const missing = results.filter(lacksBody).length;
  const turns = turnsOf(archive, mutationIdsOf(journal?.fields));
  if (turns.length === 0) refuse(database, "it holds none of the conversation");
  const entries = [...turns, closingTurn(archive, missing, env.now)].map((turn, seq) => ({ kind: "entry", seq, turn }));
  const transcript = [headerOf(archive, meta.fields), ...entries].map((line) => `${JSON.stringify(line)}\n`).join("");
  const snapshot = pretty({ session, messages, calls, results });
  const transcriptName = join("sessions", `${id}.transcript.jsonl`);
  const report = {
    session_id: id,
    source_database: database,
    source_snapshot_sha256: sha256(snapshot),
    recovered_through: session.ended_at,
    metadata_updated_at: meta.fields.updated_at,
    transcript_path: join(folder, transcriptName),
    transcript_sha256: sha256(transcript),
    entries: entries.length,
    archived_messages: messages.length,
    tool_calls: calls.length,
    tool_results: results.length,
    missing_tool_outputs: missing,
    historical_attention_records: messages.filter((one) => one.source_subtype === "ATTENTION_RESOLUTION").length,
    limitations: LIMITATIONS,
  };
  stage(folder, {
    [transcriptName]: transcript,
    [join("sessions", `${id}.meta.json`)]: meta.text,
    "source-snapshot.json": snapshot,
    "source-mutations.json": journal?.text,
    "report.json": pretty(report),
  });
  return reply(report, (staged) =>
    [
      `Rebuilt ${plural(staged.entries, "entry", "entries")}, up to ${staged.recovered_through}, in ${staged.transcript_path}`,
      `${plural(staged.missing_tool_outputs, "tool output is", "tool outputs are")} missing. Read report.json before you install the transcript.`,
    ].map(oneLine),
  );
}
