import { type AndOr, type Command, type PipelineNode, parse, type Redirection, type Statement } from "unbash";
import { memoized } from "../memo.js";
import { baseName, innerLine, runnerIn, withoutWrappers } from "./wrappers.js";

/** One simple command within a command line. */
export interface Step {
  /** Without its folder, and without wrappers such as `sudo`, `timeout 5` or `npx`. */
  program: string;
  /** The program as the line spells it. */
  path: string;
  args: string[];
  /** The project's own runner, if one was taken off: `uv run`, `npx`. */
  runner?: string;
  /** Files that its redirections read, and the words that a loop around it goes through. */
  reads: string[];
  /** Files that its redirections write. */
  writes: string[];
  /** The line can exit 0 only if this step did. A pipe, `;` or `||` after it hides its status. */
  decides: boolean;
}

const MAX_COMMAND_LENGTH = 100_000;
/** The parser takes quadratic time on nested substitutions. */
const MAX_SUBSTITUTIONS = 200;
const MAX_SHELL_DEPTH = 3;
const PLAIN_LINE = /^[\w ./:@%+,=-]*$/;
/** Splitting a word into its parts is slow, and matters only where one may be a command. */
const SUBSTITUTES = /\$\(|`/;
const READS = /^<$/;
const WRITES = /^(?:&?>>?|>\|)$/;

function redirectedFiles(redirects: readonly Redirection[], operators: RegExp): string[] {
  return redirects.flatMap((redirect) => {
    const target =
      redirect.type === "Redirect" && operators.test(redirect.operator) ? redirect.target?.value : undefined;
    return target && !target.startsWith("/dev/") ? target : [];
  });
}

class Walk {
  readonly steps: Step[] = [];
  #pipefail = false;
  #errexit = false;
  #depth = 0;

  line(command: string, decides: boolean): void {
    if (PLAIN_LINE.test(command)) this.#words(command.match(/[^ ]+/g) ?? [], [], decides);
    else this.#list(parse(command).commands, decides);
  }

  #list(statements: readonly Statement[], decides: boolean): void {
    statements.forEach((statement, index) => {
      const counts = index === statements.length - 1 || this.#errexit;
      this.#node(statement.command, decides && counts && !statement.background);
    });
  }

  #node(node: PipelineNode | AndOr, decides: boolean): void {
    switch (node.type) {
      case "Command":
        this.#command(node, decides);
        break;
      case "Pipeline": {
        const negated = node.prefixes.some((prefix) => prefix.type === "Negation");
        const last = node.commands.at(-1);
        for (const part of node.commands) this.#node(part, decides && !negated && (part === last || this.#pipefail));
        break;
      }
      case "AndOr":
        node.commands.forEach((part, index) => {
          this.#node(part, decides && !node.operators.slice(Math.max(0, index - 1)).includes("||"));
        });
        break;
      case "Redirected":
        this.#node(node.command, decides);
        this.steps.at(-1)?.reads.push(...redirectedFiles(node.redirects, READS));
        this.steps.at(-1)?.writes.push(...redirectedFiles(node.redirects, WRITES));
        break;
      case "Subshell":
      case "BraceGroup":
        this.#list(node.body.commands, decides);
        break;
      case "If":
        for (const list of [node, ...node.elif].flatMap((arm) => [arm.clause, arm.then]))
          this.#list(list.commands, false);
        this.#list(node.else?.commands ?? [], false);
        break;
      case "While":
        this.#list([...node.clause.commands, ...node.body.commands], false);
        break;
      case "For":
        this.#list(node.body.commands, false);
        for (const { value } of node.wordlist ?? []) this.steps.at(-1)?.reads.push(value);
        break;
      case "ArithmeticFor":
        this.#list(node.body.commands, false);
        break;
      case "Case":
        for (const item of node.items) this.#list(item.body.commands, false);
        break;
    }
  }

  #command(command: Command, decides: boolean): void {
    const operands = [...command.prefix, ...command.args].map((part) =>
      part.type === "Assignment" ? part.value : part,
    );
    for (const part of operands.flatMap((word) =>
      word.type === "Word" && SUBSTITUTES.test(word.text) ? (word.parts ?? []) : [],
    )) {
      for (const inner of part.type === "DoubleQuoted" ? part.parts : [part]) {
        if (inner.type === "CommandExpansion") this.#list(inner.script?.commands ?? [], false);
      }
    }
    const args = command.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
    this.#words(command.name ? [command.name.value, ...args] : [":"], command.redirects, decides);
  }

  #words(words: string[], redirects: readonly Redirection[], decides: boolean): void {
    const [path = ":", ...args] = withoutWrappers(words);
    const program = baseName(path);
    if (program === "set") {
      this.#pipefail ||= args.includes("pipefail");
      this.#errexit ||= args.some((arg) => /^-\w*e/.test(arg));
    }
    const inner = innerLine(program, args);
    const [reads, writes] = [redirectedFiles(redirects, READS), redirectedFiles(redirects, WRITES)];
    if (inner !== undefined && this.#depth++ < MAX_SHELL_DEPTH) this.line(inner, decides);
    else this.steps.push({ program, path, args, reads, writes, decides, runner: runnerIn(words) });
  }
}

/** The simple commands of a command line, in order. One that cannot be parsed is a single unknown step. */
export const stepsOf = memoized<readonly Step[]>(parseSteps);

function parseSteps(command: string): Step[] {
  const unknown = [{ program: "shell", path: "shell", args: [], reads: [], writes: [], decides: false }];
  if (command.length > MAX_COMMAND_LENGTH || command.split("$(").length > MAX_SUBSTITUTIONS + 1) return unknown;
  try {
    const walk = new Walk();
    walk.line(command, true);
    return walk.steps;
  } catch {
    return unknown;
  }
}
