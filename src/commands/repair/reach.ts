import type { Edit } from "./patch.js";

/** What a file of the project is, which decides what a change to it must pass. */

const PROSE = /^(?:(?:skill|docs)\/.+|[^/]+)\.md$/;
const TEST = /^test\/|\.test\.js$/;
const HARNESS = /^(?:package\.json|[^/]*\.config\.\w+|scripts\/.+)$/;
const READER = /^src\/agents\/([^/]+)\//;
/** The folder of src/agents/ that is no one agent's. */
const SHARED_READER_CODE = "kit";

export const isProse = ({ path }: Edit): boolean => PROSE.test(path);
export const isTest = ({ path }: Edit): boolean => TEST.test(path);

/** Whether it may change what the build or the tests ask, and so pass them for that reason alone. */
export const altersChecks = (edit: Edit): boolean =>
  (isTest(edit) && edit.before !== undefined) || HARNESS.test(edit.path);

/** The data-model pages of the agents whose readers these edits change, less those that they change too. */
export function stalePages(edits: readonly Edit[]): string[] {
  const agents = new Set(edits.flatMap(({ path }) => READER.exec(path)?.[1] ?? []));
  agents.delete(SHARED_READER_CODE);
  return [...agents]
    .map((agent) => `skill/references/data-model-${agent}.md`)
    .filter((page) => !edits.some(({ path, after }) => path === page && after !== undefined));
}
