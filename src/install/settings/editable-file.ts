import { existsSync, lstatSync } from "node:fs";
import { leftAlone } from "../../core/errors.js";
import { NUL_BYTES, readBytes } from "../../io/files.js";
import { decodeSettings } from "./load.js";

const BYTE_ORDER_MARK = "\uFEFF";

/** A file of the user's whose text can be edited and written back with no other byte changed. */
export interface EditableFile {
  path: string;
  /** Undefined if the file does not exist. */
  bytes: Buffer | undefined;
  /** Its byte order mark, if it has one. That is no part of `text`. */
  mark: string;
  text: string;
}

export function readEditable(path: string): EditableFile {
  const bytes = existsSync(path) ? readBytes(path) : undefined;
  const { text, encoding } = decodeSettings(bytes ?? Buffer.alloc(0));
  const mark = encoding ? BYTE_ORDER_MARK : "";
  if (encoding === "UTF-16") throw leftAlone(path, "it is saved as UTF-16, and not as UTF-8");
  if (text.includes("\0")) throw leftAlone(path, NUL_BYTES);
  if (bytes && !bytes.equals(Buffer.from(mark + text))) throw leftAlone(path, "it is not valid UTF-8");
  if (!bytes && lstatSync(path, { throwIfNoEntry: false })) throw leftAlone(path, "it is a link to nothing");
  return { path, bytes, mark, text };
}
