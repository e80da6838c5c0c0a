import { own } from "../../core/json.js";

/** A kind of source gets its advice from this share of the cost on. */
const LEAST_PERCENT = 10;

const ADVICE: Record<string, string> = {
  model:
    "The model's words are paid for as output, and again in each later request. Start a new session for a new task.",
  file: "A file that was read stays in the prompt. Split the largest ones, or ask for a range of lines.",
  command: "A command's output stays in the prompt. Give the largest ones a quiet flag, or a filter.",
  instructions:
    "Every request carries the instruction files. Move what is seldom needed into a skill or a linked file.",
  mcp: "Every request carries what the MCP servers offer. Turn off the servers that this project does not need.",
  skills: "Every request carries the listing of skills. Remove the skills and plugins that you do not use.",
  rest: "Every request carries the first prompt. Shorter instruction files and fewer MCP servers make it smaller.",
  hook: "What a hook prints stays in the prompt. Have it print only when something is wrong.",
};

/** What would make each of the largest kinds smaller. */
export function adviceOn(shares: readonly { kind: string; percent: number }[]): string[] {
  return shares.flatMap(({ kind, percent }) => (percent >= LEAST_PERCENT && own(ADVICE, kind)) || []);
}
