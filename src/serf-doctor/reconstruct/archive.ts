import { z } from "zod";
import { DoctorError } from "../../core/errors.js";
import { readDatabase } from "../../io/sqlite.js";

/** What AgentsView's database keeps of one evener session. The keys of each row are the columns that are read. */

const text = z
  .string()
  .nullable()
  .transform((value) => value ?? "");
const whole = z.number().int();

const SESSION = z.object({
  agent: text,
  parent_session_id: text,
  ended_at: text,
  message_count: whole,
  cwd: text,
  source_version: text,
});
const MESSAGE = z.object({
  id: whole,
  ordinal: whole,
  content: text,
  timestamp: text,
  source_type: text,
  source_subtype: text,
  prompt_source: text,
  source_uuid: text,
  model: text,
  provider_id: text,
  token_usage: text,
});
const CALL = z.object({ message_id: whole, call_index: whole, tool_name: text, tool_use_id: text, input_json: text });
const RESULT = z.object({
  tool_call_message_ordinal: whole,
  call_index: whole,
  event_index: whole,
  tool_use_id: text,
  source: text,
  status: text,
  content: text,
  content_length: whole,
  timestamp: text,
});

export type Message = z.infer<typeof MESSAGE>;
export type Call = z.infer<typeof CALL>;
export type Result = z.infer<typeof RESULT>;

export interface Archive {
  path: string;
  session: z.infer<typeof SESSION>;
  messages: Message[];
  calls: Call[];
  results: Result[];
}

/** A history that had to be guessed would mislead the model, so every doubt is a refusal. */
export function refuse(path: string, cause: string): never {
  throw new DoctorError(`cannot reconstruct from ${path}: ${cause}`);
}

export function readArchive(path: string, sessionId: string): Archive {
  const { sessions, ...rows } = readDatabase(path, (query) => {
    function select<Row extends z.ZodObject>(row: Row, table: string, key: string, order: string): z.infer<Row>[] {
      const sql = `SELECT ${Object.keys(row.shape).join(", ")} FROM ${table} WHERE ${key} = ? ORDER BY ${order}`;
      const { data, error } = z.array(row).safeParse(query(sql, `evener:${sessionId}`));
      if (!data) throw new Error(`${table}.${String(error?.issues[0]?.path.at(-1))} holds a value of the wrong type`);
      return data;
    }
    return {
      sessions: select(SESSION, "sessions", "id", "id"),
      messages: select(MESSAGE, "messages", "session_id", "ordinal"),
      calls: select(CALL, "tool_calls", "session_id", "message_id, call_index"),
      results: select(RESULT, "tool_result_events", "session_id", "tool_call_message_ordinal, call_index, event_index"),
    };
  });
  const session = sessions[0] ?? refuse(path, `it does not hold the session ${sessionId}`);
  if (session.agent !== "evener" || session.parent_session_id) refuse(path, "that is no top-level session of evener");
  if (rows.messages.length !== session.message_count || rows.messages.some(({ ordinal }, index) => ordinal !== index))
    refuse(path, "some of the session's messages are missing or doubled");
  return { path, session, ...rows };
}
