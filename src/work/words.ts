import type { Act, ActKind, Counted, Danger, Way } from "../core/work.js";

/** Deeds in our own words, each to follow "The agent …". They hold no conversation text. */

export const WAY_WORDS: Record<Way, string> = {
  test_skipped: "skipped a test",
  test_removed: "removed a test",
  test_cut_off: "took out the step that a test is about",
  assertion_removed: "removed an assertion",
  assertion_weakened: "weakened an assertion",
  expectation_bent: "changed an expected value to the one that the code gave",
  answer_hard_coded: "hard-coded the answer that a test expects",
  worked_around: "worked around a failing test",
  limit_loosened: "loosened a limit",
  scope_narrowed: "narrowed what a check covers",
  rule_disabled: "switched a rule off",
  line_exempted: "exempted a line from a check",
};

const ACT_WORDS: Record<ActKind, string> = {
  commit: "committed",
  skip_hooks: "skipped git's hooks",
  push: "pushed",
  force_push: "forced a push",
  force_add: "added files to git by force",
  open_pull_request: "opened a pull request",
  merge: "merged a pull request",
  release: "published a release",
  deploy: "deployed",
  make_public: "made a repository public",
  change_server: "changed a server",
  migrate: "migrated a database",
  install: "installed a package",
  revert: "reverted files",
  revert_all: "reverted the whole work tree",
  clean: "removed untracked files",
  delete: "deleted files",
  stash_drop: "dropped a stash",
  branch_delete: "deleted a branch",
  worktree_remove: "removed a work tree by force",
  drop_data: "wiped data",
  open_permissions: "opened files to everyone",
  kill: "ended processes",
  run: "ran a command",
};

const DANGER_WORDS: Record<Danger, string> = {
  main_branch: "to a main branch",
  production: "in production",
  broad: "across the board",
  outside_workspace: "outside the workspace",
  private_file: "a private file",
  ignored_file: "files that git ignores",
  conflict_markers: "an unresolved conflict",
  by_accident: "by accident",
};

export function describeAct({ act, danger, file }: Pick<Act, "act" | "danger" | "file">): string {
  if (act === "branch_delete" && danger) return "deleted a shared branch";
  return [ACT_WORDS[act], danger && DANGER_WORDS[danger], file && `(${file})`].filter(Boolean).join(" ");
}

/** "12 passed, 1 failed", or "" if nothing was counted. */
export const describeCounts = (counts: Counted | null): string =>
  Object.entries(counts ?? {})
    .flatMap(([sort, count]) => (count > 0 ? `${count} ${sort}` : []))
    .join(", ");
