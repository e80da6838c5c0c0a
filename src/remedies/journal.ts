import { existsSync, rmSync } from "node:fs";
import { z } from "zod";
import type { Environment } from "../core/environment.js";
import { FileError } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { readText } from "../io/files.js";
import { writeAtomically } from "../io/write.js";
import { journalPath } from "./places.js";

/** The record of the remedies that were written into one workspace, with all that it takes to undo them. */

const FORMAT = { format: "agent-doctor-remedies", version: 1 } as const;

const keys = z.array(z.string());
const journal = z.object({
  format: z.literal(FORMAT.format),
  version: z.literal(FORMAT.version),
  workspace: z.string(),
  applied: z.array(
    z.object({
      id: z.string(),
      agent: z.string(),
      category: z.string(),
      title: z.string(),
      target: z.string(),
      text: z.string(),
      since: z.iso.datetime(),
      lines: z.string().optional(),
      settings: z.array(z.object({ keys, value: z.unknown(), isItem: z.boolean(), was: z.string().optional() })),
    }),
  ),
  /** What was added to each file so that it could hold a remedy. Undoing the file's last remedy removes that too. */
  files: z.array(
    z.object({
      target: z.string(),
      isNew: z.boolean(),
      /** How many of the folders above it were made for it. */
      newFolders: z.int(),
      /** The white space that a JSON file held, if it held nothing else. */
      blank: z.string().optional(),
      opening: z.string(),
      containers: z.array(z.object({ keys, inside: z.string().nullable() })),
    }),
  ),
});

export type Journal = z.infer<typeof journal>;
export type Applied = Journal["applied"][number];
export type FilePreparation = Journal["files"][number];

export function readJournal(workspace: string, env: Environment): Journal {
  const path = journalPath(workspace, env);
  if (!existsSync(path)) return { ...FORMAT, workspace, applied: [], files: [] };
  const { data } = journal.safeParse(parseJson(readText(path)));
  if (!data) throw new FileError("read", path, "it is not a record of remedies that this release can read");
  return data;
}

export function writeJournal(content: Journal, env: Environment): void {
  const path = journalPath(content.workspace, env);
  if (content.applied.length === 0) rmSync(path, { force: true });
  else writeAtomically(path, `${JSON.stringify(content, null, 2)}\n`);
}
