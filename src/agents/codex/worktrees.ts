import type { Worktree } from "../../core/agent.js";

const WORKTREE = /([/\\]\.codex[/\\]worktrees[/\\])[^/\\]+(?=[/\\][^/\\])/;

/** Codex makes a worktree at `~/.codex/worktrees/<id>/<repo>`, which gives only the repository's name. */
export function worktreeAt(folder: string): Worktree | undefined {
  const match = WORKTREE.exec(folder);
  if (!match) return undefined;
  return { project: folder.replace(WORKTREE, "$1*"), endsWith: folder.slice(match.index + match[0].length) };
}
