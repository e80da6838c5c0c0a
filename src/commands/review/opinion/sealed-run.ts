import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../../../core/environment.js";
import { DoctorError, FileError } from "../../../core/errors.js";
import { CannotSeal } from "../../../core/sealing.js";
import { type Ended, endPrograms, type Launch, runProgram } from "../../../io/run-program.js";
import { atEnd } from "../../../io/signals.js";
import { writeAtomically } from "../../../io/write.js";
import { withoutSigils } from "../../../opinions/quotable.js";
import { flattened, shorten } from "../../../privacy/gate.js";
import { tailOf } from "../../../work/checks/output.js";
import { type AgentReader, type ModelReader, refusalOf } from "./readers.js";

/** Runs a reader in an empty folder. Whatever it leaves there goes with the folder, also at Ctrl-C. */

const ROLE = "You judge the record of a coding agent's session. You have no tools. Answer with one JSON object.";
const QUERY_MS = 60_000;
const LONGEST_MESSAGE = 400;

/** Gives the reader's answer to a text. It throws a DoctorError with the reader's own message. */
export type Send = (text: string) => Promise<string>;

function failureOf(who: string, { stdout, stderr, fault = "failed" }: Ended, own?: string): DoctorError {
  const words = tailOf(own ?? (stderr.trim() || stdout), Infinity);
  const message = shorten(words, { tail: LONGEST_MESSAGE, tidy: flattened });
  const isTooOld = /unknown (?:option|argument)/i.test(message);
  return new DoctorError(
    `${who} ${fault}${message ? `: ${message}` : ""}${isTooOld ? ". It may be too old to run without tools and history" : ""}`,
  );
}

export function scratchFolder(): string {
  try {
    const folder = mkdtempSync(join(tmpdir(), "agent-doctor-ask-"));
    atEnd(() => {
      endPrograms();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    });
    return folder;
  } catch (error) {
    throw new FileError("write", tmpdir(), error);
  }
}

async function sealedLaunch(reader: AgentReader, open: Omit<Launch, "args">, scratch: string): Promise<Launch> {
  const { sealing, setup, destination } = reader;
  const write = (name: string, text: string): string => {
    writeAtomically(join(scratch, name), text);
    return join(scratch, name);
  };
  const query = async (args: readonly string[]): Promise<string> => {
    const ended = await runProgram({ ...open, args }, QUERY_MS);
    if (ended.fault) throw new CannotSeal(failureOf(`its command \`${args.slice(-2).join(" ")}\``, ended).message);
    return ended.stdout;
  };
  try {
    const { args, vars } = await sealing.prepare({ setup, destination, scratch, role: ROLE, write, query });
    return { ...open, args, vars: { ...open.vars, ...vars } };
  } catch (error) {
    throw error instanceof CannotSeal ? refusalOf(reader, error) : error;
  }
}

/** `parent` is a folder from `scratchFolder`. */
export async function connect(reader: ModelReader, parent: string, env: Environment, timeoutMs: number): Promise<Send> {
  const scratch = mkdtempSync(join(parent, "reader-"));
  const cwd = join(scratch, "empty");
  mkdirSync(cwd);
  const place = { cwd, vars: { ...env.vars, PWD: cwd, OLDPWD: undefined } };
  const isOwn = "command" in reader;
  const launch = isOwn
    ? { ...place, program: reader.command, args: [], shell: true }
    : await sealedLaunch(reader, { ...place, program: reader.program }, scratch);
  return async (text) => {
    const ended = await runProgram(launch, timeoutMs, isOwn ? text : withoutSigils(text));
    const { answer, failure } = isOwn
      ? { answer: ended.stdout, failure: undefined }
      : reader.sealing.read(ended.stdout);
    if (ended.fault || failure) throw failureOf(reader.title, ended, failure);
    if (!answer?.trim()) throw failureOf(reader.title, { ...ended, fault: "gave no answer" });
    return answer;
  };
}
