import type { FileEdit } from "./patch.js";

/** What a file of the project is, which decides what a change to it must pass. */

const PROSE = /^(?:(?:skill|docs)\/.+|[^/]+)\.md$/;
const TEST = /^test\/|\.test\.js$/;
const HARNESS = /^(?:package\.json|[^/]*\.config\.\w+|scripts\/.+)$/;
const READER = /^src\/agents\/([^/]+)\//;
/** The folder of src/agents/ that is no one agent's. */
const SHARED_READER_CODE = "kit";

export const isProse = ({ path }: FileEdit): boolean => PROSE.test(path);
export const isTest = ({ path }: FileEdit): boolean => TEST.test(path);

/** Whether the edit changes the build or a test, so that the patch might pass for that reason alone. */
export const altersChecks = (edit: FileEdit): boolean =>
  (isTest(edit) && edit.before !== undefined) || HARNESS.test(edit.path);

/** The data-model pages that these edits should update, because they change that agent's reader, and do not. */
export function stalePages(edits: readonly FileEdit[]): string[] {
  const agents = new Set(edits.flatMap(({ path }) => READER.exec(path)?.[1] ?? []));
  agents.delete(SHARED_READER_CODE);
  return [...agents]
    .map((agent) => `skill/references/data-model-${agent}.md`)
    .filter((page) => !edits.some(({ path, after }) => path === page && after !== undefined));
}
