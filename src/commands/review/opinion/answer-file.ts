import { z } from "zod";
import { DoctorError } from "../../../core/errors.js";
import { parseJson } from "../../../core/json.js";
import { jsonFault } from "../../../install/settings/load.js";

const MOST_FINDINGS = 100;
const PROBLEMS_SHOWN = 5;
const OPENING = /\{\s{0,99}"(?:findings|read)"/;

const answerSchema = z.object({
  /** A log may have grown since its packet was made. Without this, the answer is taken to be about all of it. */
  read: z.tuple([z.int(), z.int()]).optional(),
  findings: z
    .array(
      z.object({
        category: z.string().trim(),
        weight: z.string().optional(),
        entries: z.array(z.int()).min(1).max(2),
        quote: z.string(),
        why: z.string(),
      }),
    )
    .max(MOST_FINDINGS),
});

export type Answer = z.infer<typeof answerSchema>;
export type Claimed = Answer["findings"][number];

/** Models often put their JSON in a code block, among sentences, or after their thoughts. */
function jsonIn(text: string): string {
  const said = text.split("</think>").at(-1) ?? "";
  const [start, end] = [said.search(OPENING), said.lastIndexOf("}")];
  return parseJson(text) === undefined && start >= 0 && end > start ? said.slice(start, end + 1) : text;
}

/** `source` names the answer in an error. */
export function parseAnswer(text: string, source: string): Answer {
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
  if (answer) return answer;
  const problems = error.issues.slice(0, PROBLEMS_SHOWN).map(({ path: [key, index, ...rest], message }) => {
    const where = typeof index === "number" ? [`finding ${index + 1}`, ...rest.slice(0, 1)] : key ? [key] : [];
    return [...where, message].join(": ");
  });
  throw refuse(
    `${problems.join("; ")}. Its shape is {"findings": [{"category", "entries": [first, last], "quote", "why"}]}`,
  );
}
