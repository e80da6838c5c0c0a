import { isTerminal } from "./stdio.js";

export const canAsk = (): boolean => isTerminal("stderr") && process.stdin.isTTY === true;

/** What the user types. Ctrl-C and Ctrl-D close the prompt, and give "". */
export async function askUser(question: string): Promise<string> {
  const { createInterface } = await import("node:readline");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const typed = await new Promise<string>((resolve) =>
    terminal.once("close", () => resolve("")).question(question, resolve),
  );
  terminal.close();
  return typed;
}
