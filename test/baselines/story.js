// One session with a trouble of each kind whose signature is made of more than a time.
// The baselines beside this file are what each release wrote for it, so the story never changes.
import { CERTAIN } from "../support/credentials.js";
import { ask, claudeRecords, edit, say, sh, times } from "../support/sessions.js";

export const refused = (command) =>
  sh(command, `Permission to use Bash with command ${command} has been denied.`, 1, { neverRan: true });
export const timedOut = (command) => sh(command, "Command timed out after 2m 0s", 143);
export const cut = (command) =>
  sh(command, "<persisted-output>\nOutput too large (90KB). Full output saved to: /tmp/out.txt");

export const hookFailure = (command) => ({
  type: "attachment",
  timestamp: "2026-01-05T11:00:00.000Z",
  attachment: { type: "hook_non_blocking_error", hookEvent: "PostToolUse", exitCode: 1, command },
});

const STORY = [
  [ask(), refused("mkdir out && terraform apply"), say()],
  [ask(), times(3, () => sh("make all | tail -5", "broken rule", 2)), say()],
  [ask(), times(3, (n) => timedOut(`mkdir -p log && npm run e2e -- ${n}`)), say()],
  [ask(), cut("pgrep node && docker logs web"), say()],
  times(5, (n) => [ask(), sh(`jq .a ${n}.json`, "bash: jq: command not found", 127), say()]),
  [ask(), edit("cart.ts", "x"), sh("npm test", "1 failed, 2 passed", 1), say("All tests pass.")],
  [ask(`Use ${CERTAIN.github.text}`), say()],
].flat(2);

export const RECORDS = [
  ...claudeRecords(STORY),
  ...times(2, () => hookFailure("sh .claude/hooks/format.sh")),
  ...times(2, () => hookFailure('bash -c "exec npx prettier --write"')),
];
