import { UsageError } from "../core/errors.js";

/** A name becomes a file's name and the start of each signature. */
export function requireRunbookName(name: string): void {
  if (!/^[a-z0-9][a-z0-9_-]{0,63}$/.test(name) || name === "readme")
    throw new UsageError(
      `a runbook's name takes lower-case letters, digits and hyphens, as in force-push, not "${name}"`,
    );
}

/** A valid runbook to start from. Its pattern fits no real command, so it is quiet until it is edited. */
export function scaffold(name: string): string {
  const title = name.replace(/[-_]+/g, " ").replace(/^./, (letter) => letter.toUpperCase());
  return `# ${title}

Say in one sentence what goes wrong.

## HEALTHY

Say what looks like this and is fine. The checks must stay quiet on it.

## INSPECT

    agent-doctor evidence <selector>

## CLASSIFY

\`\`\`yaml
audit:
  - id: "${name}" # Baselines know a finding by this, so the title can be reworded.
    title: "${title}"
    category: "${name.replaceAll("-", "_")}"
    severity: medium # low, medium or high
    # Any of tool, action, path, command and error_class. * stands for anything.
    match: { command: "replace-this-command *" }
    # \`agent-doctor runbook metrics\` lists what a condition can test.
    all:
      - { metric: match.count, op: ">=", value: 1 }
    description: "\`{match.subject}\` ran {match.count|time}."
    next_action: Say what the reader should do about it.
\`\`\`
`;
}
