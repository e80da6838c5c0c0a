import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import { asObject, asString, parseJson } from "../../core/json.js";
import { measureFiles, readTextOrPipe } from "../../io/files.js";
import { clip, oneLine } from "../../terminal/layout.js";
import { type Status, type StatusOptions, status } from "./run.js";
import { durationOf, troubleOf } from "./text.js";

const USUAL_WIDTH = 80;

/** The status of the session that a status line's input names. Before its first prompt it has no log. */
export async function statusOfInput(env: Environment, { cache }: StatusOptions): Promise<Status> {
  const log = asString(asObject(parseJson(readTextOrPipe("/dev/stdin"))).transcript_path);
  if (!log) throw new DoctorError("--line reads a JSON object with a transcript_path from standard input");
  const path = resolve(env.cwd, log);
  if (!existsSync(path) || measureFiles([path]).bytes === 0) return { sessions: [], unreadable: [], checked_at: null };
  return status(env, { selectors: [path], cache });
}

/** One row, or none if all is well. A prompt or a question is on the user's screen already. */
export function renderLine(result: Status, columns: string | undefined): string[] {
  const [row] = result.sessions;
  const text =
    row?.state === "stalled" ? `Nothing from the model for ${durationOf(row, result)}` : row && troubleOf(row)?.title;
  if (!text) return [];
  const width = Number(columns) > 1 ? Number(columns) : USUAL_WIDTH;
  return [clip(`agent-doctor: ${oneLine(text)}`, width)];
}
