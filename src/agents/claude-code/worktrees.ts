import type { Worktree } from "../../core/agent.js";

const WORKTREE = /[/\\]\.claude[/\\]worktrees[/\\][^/\\]+/g;

/** Claude Code makes a worktree at `<repo>/.claude/worktrees/<name>`. */
export function worktreeAt(folder: string): Worktree | undefined {
  const project = folder.replace(WORKTREE, "");
  return project && project !== folder ? { project } : undefined;
}
