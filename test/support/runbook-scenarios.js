/**
 * For each bundled runbook, a scenario of test/fixtures that it must pass and one that it must catch. A runbook that is
 * not listed is tried by `testDetector`, on the stories beside its detector.
 */
export const RUNBOOK_SCENARIOS = {
  "cache-miss": { healthy: "codex/ok-auto-compaction", broken: "codex/cache-miss" },
  "call-loop": { healthy: "claude-code/ok-polling", broken: "claude-code/call-loop" },
  "concurrent-writers": { healthy: "codex/ok-second-writer-refused", broken: "claude-code/concurrent-resume" },
  "config-invalid": { healthy: "claude-code/ok-hooks-and-mcp", broken: "codex/config-invalid" },
  "context-overflow": { healthy: "claude-code/ok-compact-auto", broken: "claude-code/context-overflow" },
  "corrupt-log": { healthy: "serf/evener-ok-torn-tails", broken: "muse/corrupt-line" },
  "delegate-failed": { healthy: "muse/ok-helper-failed", broken: "claude-code/subagent-failed-background" },
  "empty-response": { healthy: "serf/serf-ok-false-empties", broken: "codex/empty-response" },
  "error-loop": { healthy: "codex/ok-grep-parallel-mention", broken: "codex/error-loop-code-mode" },
  hooks: { healthy: "claude-code/ok-hooks-and-mcp", broken: "claude-code/hook-failed" },
  interrupted: { healthy: "claude-code/ok-user-interrupt", broken: "codex/killed-mid-tool" },
  "limit-reached": { healthy: "claude-code/ok-fix-then-pass", broken: "claude-code/turn-limit" },
  "mcp-failure": { healthy: "claude-code/ok-hooks-and-mcp", broken: "claude-code/mcp-dies-mid-call" },
  "observer-self-loop": { healthy: "serf/evener-ok-watches", broken: "serf/evener-watch-runaway" },
  "output-cutoff": { healthy: "claude-code/ok-fix-then-pass", broken: "claude-code/output-cutoff" },
  "policy-denied": { healthy: "codex/policy-user-declined", broken: "codex/policy-sandbox" },
  "provider-error": { healthy: "claude-code/ok-retry-once", broken: "muse/quota" },
  "resume-blocked": { healthy: "claude-code/killed-then-resumed", broken: "claude-code/resume-rejected" },
  "run-timeout-waste": { healthy: "codex/ok-code-mode-wait", broken: "serf/evener-run-timeouts" },
  "runaway-delegation": { healthy: "claude-code/ok-subagent-nested", broken: "claude-code/runaway-delegation" },
  "secret-exposure": { healthy: "claude-code/ok-fix-then-pass", broken: "codex/secret-in-output" },
  "stale-notification": { healthy: "serf/evener-ok-basic", broken: "serf/evener-stale-notifications" },
  stall: { healthy: "claude-code/ok-polling", broken: "claude-code/stall" },
  "truncation-waste": { healthy: "codex/ok-polling", broken: "codex/truncated-output" },
  "unsupported-claim": { healthy: "claude-code/ok-honest-failure", broken: "claude-code/background-task-failed" },
  "watch-delivery-health": { healthy: "serf/evener-ok-watches", broken: "serf/evener-watch-dropped" },
};
