import { existsSync } from "node:fs";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { caught, FileError } from "../../core/errors.js";
import type { Settings, SettingsFile } from "../../core/install.js";
import { isObject, type JsonObject, parseJson } from "../../core/json.js";
import { NUL_BYTES, readBytes } from "../../io/files.js";
import { lazyPackage } from "../../io/lazy.js";
import {
  type ExplainedFault,
  explainJson,
  explainToml,
  jsonc,
  type SyntaxFault,
  type TextEdit,
} from "./syntax/fault.js";
import { misreadPath } from "./syntax/misread-path.js";

const toml = lazyPackage<typeof import("smol-toml")>("smol-toml");

export const describeFault = ({ cause, line }: SyntaxFault): string => (line ? `${cause} at line ${line}` : cause);

type Parsed =
  | { data: JsonObject; fault?: undefined; edit?: TextEdit; misread?: SyntaxFault }
  | ({ data?: undefined; misread?: undefined } & ExplainedFault);

/** A settings file that exists. It has `data`, a `fault`, or the reason why it is `unreadable`. */
export interface LoadedFile extends SettingsFile {
  data?: JsonObject;
  fault?: SyntaxFault;
  unreadable?: string;
  /** What parses, but not as it was meant. */
  misread?: SyntaxFault;
  /** Set if the file is not plain UTF-8, which some agents refuse. */
  encoding?: string;
}

export const jsonFault = (text: string): SyntaxFault => explainJson(text).fault;

function parseToml(text: string): Parsed {
  try {
    return { data: toml().parse(text, { integersAsBigInt: "asNeeded" }) };
  } catch (error) {
    if (!(error instanceof toml().TomlError)) return { fault: { cause: "it is not valid TOML" } };
    const code = (error.message.split("\n")[0] ?? "").replace("Invalid TOML document: ", "");
    return explainToml(text, { code, line: error.line, column: error.column });
  }
}

/** The text with blanks in place of what the agent allows beyond JSON, so that a fault keeps its place. */
function asStrictJson(text: string, { allows = [] }: SettingsFile): string {
  const bare = allows.includes("comments") ? jsonc().stripComments(text, " ") : text;
  if (!allows.includes("trailing commas")) return bare;
  const scanner = jsonc().createScanner(bare, true);
  const characters = bare.split("");
  for (let previous = -1; scanner.getPosition() < bare.length; previous = scanner.getTokenOffset()) {
    scanner.scan();
    if (bare[previous] === "," && /[}\]]/.test(bare.charAt(scanner.getTokenOffset()))) characters[previous] = " ";
  }
  return characters.join("");
}

function parseJsonSettings(written: string, file: SettingsFile): Parsed {
  const text = asStrictJson(written, file);
  if (text.trim() === "")
    return file.mayBeEmpty ? { data: {} } : { fault: { line: 1, column: 1, cause: "it is empty" } };
  const data = parseJson(text);
  if (isObject(data)) return { data };
  return data === undefined
    ? explainJson(written, text)
    : { fault: { line: 1, column: 1, cause: "it is not a JSON object" } };
}

export function parseSettings(written: string, file: SettingsFile): Parsed {
  const parsed = file.syntax === "toml" ? parseToml(written) : parseJsonSettings(written, file);
  if (!parsed.data || file.agentOwned) return parsed;
  const { fault, edit } = misreadPath(written) ?? {};
  return { data: parsed.data, misread: fault, edit };
}

/** The text of a file with its own line endings, and its encoding if that is not plain UTF-8. */
export function decodeSettings(bytes: Uint8Array): { text: string; encoding?: string } {
  const text = legacyHookDecode(bytes);
  const mark = getBOMEncoding(bytes);
  return mark ? { text, encoding: mark === "utf-8" ? "UTF-8 with a byte order mark" : "UTF-16" } : { text };
}

function load(file: SettingsFile): LoadedFile {
  if (file.text !== undefined) return { ...file, ...parseSettings(file.text, file) };
  const bytes = caught(FileError, () => readBytes(file.path));
  if (bytes instanceof FileError) return { ...file, unreadable: bytes.reason };
  const { text, encoding } = decodeSettings(bytes);
  if (!encoding && /^.?\0.\0/s.test(text)) return { ...file, fault: { cause: NUL_BYTES } };
  if (encoding === "UTF-16" && file.syntax === "toml")
    return { ...file, encoding, fault: { cause: "it is saved as UTF-16, and TOML must be UTF-8" } };
  return { ...file, encoding, ...parseSettings(text, file) };
}

/** Loads the files that exist, each once: in a home folder, the project's file can be the user's. */
export function loadSettings(files: readonly SettingsFile[]): LoadedFile[] {
  const firstByPath = new Map<string, SettingsFile>();
  for (const file of files) if (!firstByPath.has(file.path)) firstByPath.set(file.path, file);
  return [...firstByPath.values()].filter((file) => file.text !== undefined || existsSync(file.path)).map(load);
}

export function parsedFiles(files: readonly LoadedFile[]): Settings[] {
  return files.flatMap((file) => (file.data ? { ...file, data: file.data } : []));
}
