import { z } from "zod";
import { type Finding, QUOTED, SEVERITIES, SUGGESTED_FIXES } from "../core/finding.js";
import { VERDICTS } from "../core/remedy.js";

const words = z.string().trim().min(1);
const entry = z.int().min(1);

const rate = z.object({ times: z.int(), turns: z.int() });
const prescription = z.object({ target: words, text: words });
const remedy = prescription
  .extend({
    workspace: words.optional().describe("Only if it is not that of the first place."),
    effect: z
      .object({ since: words, before: rate, after: rate, verdict: z.enum(VERDICTS) })
      .optional()
      .describe("Set once the remedy is in place."),
    next: prescription.optional().describe("The stronger remedy to try, if this one is ineffective."),
  })
  .describe(
    "Text to add to the target file. For `install` it is a program to install, and for `hook` a command to run.",
  );

const place = z.object({
  sessionRef: words,
  workspace: z.string().nullable(),
  firstTurn: entry.nullable(),
  lastTurn: entry.nullable(),
  offset: z.int().nullable().describe("In bytes, from the start of the log."),
  time: z.string().nullable(),
});

const evidence = z.object({
  doctorCommand: words.describe("An agent-doctor command that only reads, and shows the evidence again."),
  sessionRefs: z.array(words).describe("Selectors of the sessions in which it was found."),
  places: z.array(place).describe("The first is the one that the description and the command are about."),
  transcriptTurns: z.array(entry).optional().describe("Entries, as `transcript --range` counts them."),
  watchIds: z.array(words).optional(),
  deliveryIds: z.array(words).optional(),
  metrics: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
});

/** A finding as the tool prints it. Later versions may add keys. */
export const findingSchema = z.object({
  signature: words.describe("The same in every run: the key for dedup and for baselines."),
  severity: z.enum(SEVERITIES),
  category: words,
  title: words,
  description: z.string().describe("What was observed."),
  nextAction: z.string().describe("What a person should do."),
  remedy: remedy.optional(),
  quotes: z
    .array(z.object({ of: z.enum(QUOTED), text: z.string() }))
    .optional()
    .describe("Redacted excerpts of the log, with --quotes."),
  suggestedFix: z.object({ type: z.enum(SUGGESTED_FIXES) }),
  evidence,
  runtime: words,
  runbook: words,
  judgedBy: z.literal("model").optional().describe("The finding, or its severity, is a model's judgement."),
  occurrences: z.int().min(1),
  waste: z
    .object({
      tokens: z.number().nullable(),
      wallMs: z.number().nullable(),
      usd: z.number().nullable(),
      priced_usd: z.number().optional().describe("Where a part has no price, what the rest cost."),
    })
    .describe("Null is not measured. It is not zero."),
}) satisfies z.ZodType<Finding>;

/** What a reader writes for a manual step. `audit --findings` fills in the rest. */
export const manualFindingSchema = findingSchema.pick({ severity: true, category: true, title: true }).extend({
  signature: findingSchema.shape.signature.optional(),
  description: words.describe("What was observed, without conversation text."),
  nextAction: words.describe("What a person should do."),
  suggestedFix: findingSchema.shape.suggestedFix.optional(),
  evidence: evidence
    .omit({ places: true })
    .partial({ metrics: true })
    .extend({ sessionRefs: evidence.shape.sessionRefs.min(1) }),
});

export type ManualFinding = z.infer<typeof manualFindingSchema>;
