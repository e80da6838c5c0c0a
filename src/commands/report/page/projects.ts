import { groupBy } from "../../../util/collections.js";

export const NOT_RECORDED = "(not recorded)";
const PROJECTS_NAMED = 2;

/** Parts of a path that name no project. */
const SAYS_NOTHING = /^(?:\.|[~*]$|worktrees$)/;

function tailOf(path: string, extra: number): string {
  const parts = path.split(/[/\\]/).filter(Boolean);
  // A work tree is named after its branch. Its project's name comes just after "worktrees", or else just before.
  const below = parts.toReversed().findIndex((part) => /worktrees$/.test(part));
  const least = below > 0 ? Math.max(2, below) : 1;
  const telling = parts.filter((part, index) => index === parts.length - 1 || !SAYS_NOTHING.test(part));
  return least + extra > telling.length ? path : telling.slice(-least - extra).join("/");
}

/** The short name of each project: the end of its path, and as much more as it takes to tell it from the others. */
export function projectNames(workspaces: readonly (string | null)[]): (workspace: string | null) => string {
  const names = new Map<string, string>();
  let unnamed = [...new Set(workspaces.flatMap((path) => path ?? []))];
  for (let extra = 0; unnamed.length > 0; extra++) {
    for (const [name, [path = "", ...others]] of groupBy(unnamed, (one) => tailOf(one, extra)))
      if (others.length === 0) names.set(path, name);
    unnamed = unnamed.filter((path) => !names.has(path));
  }
  return (workspace) => (workspace ? (names.get(workspace) ?? workspace) : NOT_RECORDED);
}

/** Names the first few projects, and counts the others. */
export function projectList(workspaces: readonly string[], nameOf: (workspace: string) => string): string {
  const more = workspaces.length - PROJECTS_NAMED;
  return workspaces.slice(0, PROJECTS_NAMED).map(nameOf).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
