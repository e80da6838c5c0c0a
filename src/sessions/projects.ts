import { AGENTS } from "../agents/registry.js";
import type { Worktree } from "../core/agent.js";
import type { Member } from "../core/facts.js";
import { getOrAdd } from "../util/collections.js";
import { workspaceOf } from "./workspace.js";

export type ProjectOf = (workspace: string) => string;

const worktreeAt = (folder: string): Worktree | undefined =>
  AGENTS.flatMap((agent) => agent.worktreeAt?.(folder) ?? [])[0];

/** Counts a worktree with its repository. One that shows only a name needs exactly one such project among `members`. */
export function projectsAmong(members: Iterable<Member>): ProjectOf {
  const known = new Set<string>();
  for (const workspace of new Set([...members].flatMap((member) => workspaceOf(member) ?? []))) {
    const { project = workspace, endsWith } = worktreeAt(workspace) ?? {};
    if (endsWith === undefined) known.add(project);
  }
  function find(workspace: string): string {
    const { project = workspace, endsWith } = worktreeAt(workspace) ?? {};
    const [only, another] = endsWith === undefined ? [] : [...known].filter((one) => one.endsWith(endsWith));
    return only !== undefined && another === undefined ? only : project;
  }
  const projects = new Map<string, string>();
  return (workspace) => getOrAdd(projects, workspace, () => find(workspace));
}
