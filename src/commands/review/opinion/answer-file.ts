import { z } from "zod";
import { DoctorError } from "../../../core/errors.js";
import { parseJson } from "../../../core/json.js";
import { jsonFault } from "../../../install/settings.js";

const MOST_FINDINGS = 100;
const PROBLEMS_SHOWN = 5;
const CODE_BLOCK = /^ {0,3}```\w{0,9} ?\r?$/m;

const answerSchema = z.object({
  findings: z
    .array(
      z.object({
        category: z.string(),
        weight: z.string().optional(),
        entries: z.array(z.int()).min(1).max(2),
        quote: z.string(),
        why: z.string(),
      }),
    )
    .max(MOST_FINDINGS),
});

export type Claimed = z.infer<typeof answerSchema>["findings"][number];

/** Models often put their JSON in a code block, or after a sentence. Of several blocks none can be trusted to be the answer. */
function jsonIn(text: string): string {
  const [, block, ...after] = text.split(CODE_BLOCK);
  if (block !== undefined) return after.length === 1 ? block : text;
  return text.trimStart().startsWith("[") ? text : text.slice(Math.max(0, text.indexOf("{")));
}

/** `source` names the answer in an error. */
export function parseAnswer(text: string, source: string): Claimed[] {
  const refuse = (cause: string): DoctorError => new DoctorError(`cannot use ${source}: ${cause}`);
  if (text.trim() === "") throw refuse('it is empty; {"findings": []} means that nothing was found');
  const json = jsonIn(text);
  const data = parseJson(json);
  if (data === undefined) {
    const { line = 1, cause } = jsonFault(json);
    const linesBefore = text.slice(0, text.indexOf(json)).split("\n").length - 1;
    throw refuse(`it is not valid JSON at line ${linesBefore + line}: ${cause}`);
  }
  const { data: answer, error } = answerSchema.safeParse(data, {
    error: ({ input }) => (input === undefined ? "it is missing" : undefined),
  });
  if (answer) return answer.findings;
  const problems = error.issues.slice(0, PROBLEMS_SHOWN).map(({ path: [key, index, ...rest], message }) => {
    const where = typeof index === "number" ? [`finding ${index + 1}`, ...rest.slice(0, 1)] : key ? [key] : [];
    return [...where, message].join(": ");
  });
  throw refuse(
    `${problems.join("; ")}. Its shape is {"findings": [{"category", "entries": [first, last], "quote", "why"}]}`,
  );
}
