import { z } from "zod";
import { SEVERITIES, SUGGESTED_FIXES } from "../core/finding.js";
import { OPERATORS, TOOL_ERROR_CLASSES } from "../core/runbook.js";

/** Who can run a check: our two commands, and `audit` under each bin that stands in for a Go tool. */
const RUNNERS = ["diagnose", "audit", "serf-doctor", "evener-doctor"] as const;

const MAX_PATTERN_LENGTH = 500;
const MAX_CHECKS = 200;

const words = z.string().trim().min(1);
const pattern = z.string().min(1).max(MAX_PATTERN_LENGTH);

const condition = z.strictObject({
  metric: words.describe("A name from `agent-doctor runbook metrics`."),
  op: z.enum(OPERATORS).describe("Booleans and strings take only == and !=."),
  value: z.union([z.number(), z.boolean(), z.string()]),
});
const conditions = z.array(condition).min(1);

const options = z.array(z.union([condition, z.strictObject({ all: conditions })])).min(1);

const oneCall = z.strictObject({
  tool: pattern.optional().describe("The tool's name. * stands for anything."),
  action: z
    .enum(["shell", "read", "edit", "search", "mcp", "delegate", "wait"])
    .optional()
    .describe("What the call does, under any agent."),
  path: pattern.optional().describe("A file that the call reads or edits."),
  command: pattern.optional().describe("A shell command line, or one simple command in it."),
  error_class: z.enum(TOOL_ERROR_CLASSES).optional().describe("The call failed, with this class."),
  output: pattern.optional().describe("Text anywhere in its result."),
});

const callPattern = oneCall.extend({
  after: oneCall.optional().describe("A call like this came before it in the same turn."),
});

const fitting = {
  for: words.optional().describe("The agent that it is for. By default, any."),
  when: z.union([condition, conditions]).optional().describe("It is used only if each of these holds."),
};

const remedy = z.union([
  z.strictObject({
    ...fitting,
    target: words.describe("A template for the file that it goes into, or `install`."),
    text: words.describe("A template. It is not used if a value in it is unknown, or is more than a plain name."),
    mentions: z
      .array(words)
      .min(1)
      .optional()
      .describe("Templates. An instruction that holds each says the same already. | parts alternatives."),
  }),
  z.strictObject({ ...fitting, ask: words.describe("A template for a command that the agent must ask about.") }),
  z.strictObject({ ...fitting, ask_edit: words.describe("A template for a file's name, to ask before an edit.") }),
  z.strictObject({ ...fitting, hook: z.literal(true).describe("Install agent-doctor's hook, with --steer.") }),
]);

export const checkSchema = z.object({
  id: words
    .optional()
    .catch(undefined)
    .describe("Part of the signature. By default the title, in lower case with hyphens."),
  title: words,
  severity: z.enum(SEVERITIES),
  category: words,
  suggested_fix: z.enum(SUGGESTED_FIXES).optional(),
  ...condition.partial().shape,
  all: conditions.optional().describe("Each must hold."),
  any: options.optional().describe("One must hold."),
  match: callPattern.optional().describe("The calls that the match.* metrics count."),
  medium_when: options.optional().describe("If one of these holds too, the severity is at least medium."),
  high_when: conditions.optional().describe("If these hold too, the severity is high."),
  in: z.array(z.enum(RUNNERS)).min(1).optional().describe("Who runs the check. By default, all."),
  fallback: z.boolean().optional().describe("Skip a session that an earlier check of this runbook caught."),
  explains: z.array(words).optional().describe("Categories that are symptoms of this one where they coincide."),
  description: words.optional().describe("A template for the finding's evidence."),
  next_action: z
    .union([words, z.record(z.string(), words), z.array(z.strictObject({ ...fitting, text: words }))])
    .optional()
    .describe("A template, one for each agent and a `default`, or a list of which the first that fits is used."),
  remedy: z
    .union([remedy, z.array(remedy)])
    .optional()
    .describe("What prevents it. Of several, the first that can be used."),
  show: words.optional().describe("A template for the arguments of the command that shows the evidence."),
  cause: words.optional().describe("A template. Occurrences for which it comes out the same are one finding."),
  group: words.optional().describe("A template. Findings for which it comes out the same are one cause in a digest."),
  signature: words.optional().describe("A template for the whole signature."),
});

/** The fenced YAML block in a runbook's CLASSIFY section. */
export const auditBlockSchema = z.object({ audit: z.array(checkSchema).max(MAX_CHECKS) });

export type CheckSource = z.infer<typeof checkSchema>;
