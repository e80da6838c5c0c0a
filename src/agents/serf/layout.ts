import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { causeOf, FileError } from "../../core/errors.js";
import { asObject, asText, isObject, type JsonObject, parseJson } from "../../core/json.js";
import { readText } from "../../io/files.js";
import { plainName, storedPath } from "../../io/log-files.js";
import { optionalText } from "./fields.js";

/** The agent was renamed. The newer name comes first. */
export const ERAS = ["evener", "serf"] as const;
export type Era = (typeof ERAS)[number];

export const TRANSCRIPT_SUFFIX = ".transcript.jsonl";
export const META_SUFFIX = ".meta.json";
const DEFAULT_RESULT_TOOL = "communicate";

/** Whether an id from a file can be put in a path without leading out of its folder. */
export function isSafeName(name: string): boolean {
  return /^[\w-]{1,100}$/.test(name);
}

/** The era that the caller asked for, if any. */
export function eraOfCaller(env: Environment | undefined): Era | undefined {
  return ERAS.find((era) => env?.standsInFor === era);
}

export interface Meta {
  fields: JsonObject;
  state: "read" | "missing" | "damaged";
  cause?: string;
}

function readMeta(path: string): Meta {
  try {
    const fields = parseJson(readText(path));
    return isObject(fields) ? { fields, state: "read" } : { fields: {}, state: "damaged", cause: "not a JSON object" };
  } catch (error) {
    if (!(error instanceof FileError)) return { fields: {}, state: "damaged", cause: causeOf(error) };
    return { fields: {}, state: error.missing ? "missing" : "damaged", cause: error.reason };
  }
}

/** Where the files of one session are, given its transcript. */
export class Layout {
  readonly transcript: string;
  readonly apiLog: string;
  readonly metaFile: string;
  readonly jobs: string;
  readonly mutations: string;
  readonly bucketFolder: string;
  readonly #stem: string;
  #meta: Meta | undefined;

  constructor(transcript: string) {
    this.#stem = plainName(transcript).replace(/(?:\.transcript)?\.jsonl$/, "");
    this.transcript = transcript;
    this.bucketFolder = dirname(dirname(transcript));
    this.apiLog = storedPath(`${this.#stem}.api.jsonl`);
    this.metaFile = this.#stem + META_SUFFIX;
    this.jobs = storedPath(join(this.#stem, "jobs.jsonl"));
    this.mutations = join(this.bucketFolder, "mutations", `${basename(this.#stem)}.json`);
  }

  get meta(): Meta {
    this.#meta ??= readMeta(this.metaFile);
    return this.#meta;
  }

  get resultTool(): string {
    return optionalText(asObject(this.meta.fields.config).result_tool_name) ?? DEFAULT_RESULT_TOOL;
  }

  /** One journal serves a whole tree, and lies with its root. */
  get delegates(): string {
    const root = asText(this.meta.fields.job_tree_root_session_id).trim();
    return storedPath(join(isSafeName(root) ? join(dirname(this.#stem), root) : this.#stem, "delegates.jsonl"));
  }

  get ownsDelegates(): boolean {
    return dirname(this.delegates) === this.#stem;
  }

  /** The folder of all buckets, unless the session lies in a flat root or on its own. */
  get projects(): string | undefined {
    const folder = dirname(this.bucketFolder);
    return basename(folder) === "projects" && basename(dirname(this.transcript)) === "sessions" ? folder : undefined;
  }

  /** A flat root does not name its era, so only a caller's name or a file of the newer era can tell. */
  era(env?: Environment): Era | undefined {
    const named = this.projects && ERAS.find((era) => era === basename(dirname(this.projects ?? "")));
    return named || (eraOfCaller(env) ?? (existsSync(this.delegates) ? "evener" : undefined));
  }
}
