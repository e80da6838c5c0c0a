import { isTerminal } from "./stdio.js";

export const canAsk = (): boolean => isTerminal("stderr") && process.stdin.isTTY === true;

/** What the user types. Ctrl-C and Ctrl-D close the prompt, and give "". */
export async function askUser(question: string): Promise<string> {
  const { createInterface } = await import("node:readline/promises");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const typed = await Promise.race([terminal.question(question).catch(() => ""), closed]);
  terminal.close();
  return typed;
}
