import { existsSync } from "node:fs";
import { join } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { caught, FileError } from "../core/errors.js";
import type { Install } from "../core/install.js";
import { asObject, type JsonObject } from "../core/json.js";
import { decodeText, listFolder, mayBeFolder, readBytes, realLocation } from "../io/files.js";
import { lazyPackage } from "../io/lazy.js";

const yaml = lazyPackage<typeof import("yaml")>("yaml");

export const SKILL_FILE = "SKILL.md";
const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?\n)?---/;
/** Agents take a plain value with a colon in it, which YAML does not. */
const FORGIVEN_ERROR = "BLOCK_AS_IMPLICIT_KEY";

function fieldsOf(frontMatter: string): JsonObject | null {
  const document = yaml().parseDocument(frontMatter, { uniqueKeys: false, logLevel: "silent" });
  if (document.errors.some(({ code }) => code !== FORGIVEN_ERROR)) return null;
  try {
    return asObject(document.toJS());
  } catch {
    return null; // It has an alias that leads nowhere.
  }
}

function readSkill(path: string): { text: string; hasByteOrderMark: boolean } {
  const bytes = readBytes(path);
  return { text: decodeText(bytes, path), hasByteOrderMark: getBOMEncoding(bytes) !== null };
}

/** Why an agent will not load a SKILL.md. */
export function skillFault(path: string, install: Install): string | undefined {
  const file = caught(FileError, () => readSkill(path));
  if (file instanceof FileError) return `SKILL.md cannot be read: ${file.reason}`;
  const { text, hasByteOrderMark } = file;
  const found = FRONT_MATTER.exec(text);
  if (!found && text.startsWith("---")) return "its front matter is not closed";
  return install.skillFault?.({ fields: found ? fieldsOf(found[1] ?? "") : undefined, hasByteOrderMark });
}

/** The folders of the skills in a folder, and the links there that lead nowhere. `seen` ends a loop of links. */
export function skillsIn(folder: string, install: Install, seen = new Set<string>()): string[] {
  if (seen.has(realLocation(folder))) return [];
  seen.add(realLocation(folder));
  return listFolder(folder)
    .filter(mayBeFolder)
    .flatMap(({ name }) => {
      const path = join(folder, name);
      if (!existsSync(path) || existsSync(join(path, SKILL_FILE))) return path;
      const isSearched = install.nestsSkills && !name.startsWith(".") && name !== "node_modules";
      return isSearched ? skillsIn(path, install, seen) : [];
    });
}
