import {
  type AndOr,
  type Command,
  type PipelineNode,
  parse,
  type Redirection,
  type Statement,
  type WordPart,
} from "unbash";
import type { Joiner, StepSink } from "./step.js";

const PLAIN_LINE = /^[\w ./:@%+,=-]*$/;
/** Splitting a word into its parts is slow, and matters only where one may be a command. */
const SUBSTITUTES = /\$\(|`/;
const READS = /^<$/;
const WRITES = /^(?:&?>>?|>\|)$/;

function redirectedFiles(redirects: readonly Redirection[], operators: RegExp): string[] {
  const files: string[] = [];
  for (const redirect of redirects) {
    const target = redirect.type === "Redirect" && operators.test(redirect.operator) && redirect.target?.value;
    if (target && !target.startsWith("/dev/")) files.push(target);
  }
  return files;
}

const appendsIn = (redirects: readonly Redirection[]): boolean => redirects.some(({ operator }) => operator === ">>");

/** Walks the syntax tree of Bash, and works out which steps decide the exit status. */
class Walk {
  readonly #sink: StepSink;
  #pipefail = false;
  #errexit = false;

  constructor(sink: StepSink) {
    this.#sink = sink;
  }

  list(statements: readonly Statement[], decides: boolean): void {
    statements.forEach((statement, index) => {
      const counts = index === statements.length - 1 || this.#errexit;
      this.#node(statement.command, decides && counts && !statement.background);
      if (statement.background) this.#join("&");
    });
  }

  /** An option that is set in a subshell ends with it. */
  #subshell(statements: readonly Statement[], decides: boolean): void {
    const errexit = this.#errexit;
    const pipefail = this.#pipefail;
    this.#sink.inSubshell(() => this.list(statements, decides));
    this.#errexit = errexit;
    this.#pipefail = pipefail;
  }

  /** `-` switches an option on, and `+` off. The words after `--` are no options. */
  #setOptions(args: readonly string[]): void {
    for (const [at, arg] of args.entries()) {
      if (arg === "--") return;
      if (/^[-+]\w*e/.test(arg)) this.#errexit = arg.startsWith("-");
      else if (arg === "errexit") this.#errexit = args[at - 1]?.[0] === "-";
      else if (arg === "pipefail") this.#pipefail = args[at - 1]?.[0] === "-";
    }
  }

  #join(joiner: Joiner): void {
    if (this.#sink.last) this.#sink.last.joiner = joiner;
  }

  #node(node: PipelineNode | AndOr, decides: boolean): void {
    switch (node.type) {
      case "Command":
        this.#command(node, decides);
        break;
      case "Pipeline": {
        const negated = node.prefixes.some((prefix) => prefix.type === "Negation");
        const last = node.commands.at(-1);
        for (const part of node.commands) {
          this.#node(part, decides && !negated && (part === last || this.#pipefail));
          if (part !== last) this.#join("|");
        }
        break;
      }
      case "AndOr":
        node.commands.forEach((part, index) => {
          this.#node(part, decides && !node.operators.slice(Math.max(0, index - 1)).includes("||"));
          this.#join(node.operators[index] ?? ";");
        });
        break;
      case "Redirected": {
        this.#node(node.command, decides);
        const { last } = this.#sink;
        last?.reads.push(...redirectedFiles(node.redirects, READS));
        last?.writes.push(...redirectedFiles(node.redirects, WRITES));
        if (last) last.appends ||= appendsIn(node.redirects);
        break;
      }
      case "Subshell":
        this.#subshell(node.body.commands, decides);
        break;
      case "BraceGroup":
        this.list(node.body.commands, decides);
        break;
      case "If":
        for (const list of [node, ...node.elif].flatMap((arm) => [arm.clause, arm.then]))
          this.list(list.commands, false);
        this.list(node.else?.commands ?? [], false);
        break;
      case "While":
        this.list([...node.clause.commands, ...node.body.commands], false);
        break;
      case "For":
        this.list(node.body.commands, false);
        for (const { value } of node.wordlist ?? []) this.#sink.last?.reads.push(value);
        break;
      case "ArithmeticFor":
        this.list(node.body.commands, false);
        break;
      case "Case":
        for (const item of node.items) this.list(item.body.commands, false);
        break;
    }
  }

  #substitutions(parts: readonly WordPart[]): void {
    for (const part of parts) {
      if (part.type === "DoubleQuoted") this.#substitutions(part.parts);
      if (part.type === "CommandExpansion") this.#subshell(part.script?.commands ?? [], false);
    }
  }

  #command(command: Command, decides: boolean): void {
    const { name, prefix, redirects } = command;
    for (const operand of [...prefix, ...command.args]) {
      const word = operand.type === "Assignment" ? operand.value : operand;
      if (word.type === "Word" && SUBSTITUTES.test(word.text)) this.#substitutions(word.parts ?? []);
    }
    const args = command.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
    if (name?.value === "set") this.#setOptions(args);
    this.#sink.add({
      words: name ? [name.value, ...args] : [":"],
      settings: prefix.flatMap((part) =>
        part.type === "Assignment" && part.value.type === "Word" ? `${part.name}=${part.value.value}` : [],
      ),
      reads: redirectedFiles(redirects, READS),
      writes: redirectedFiles(redirects, WRITES),
      appends: appendsIn(redirects),
      discardsOutput: redirects.some(
        (redirect) => redirect.type === "Redirect" && redirect.target?.value === "/dev/null",
      ),
      input: redirects.find((redirect) => redirect.type === "HereDoc")?.body.text,
      decides,
    });
  }
}

export function parseBash(line: string, decides: boolean, sink: StepSink): void {
  if (!PLAIN_LINE.test(line)) new Walk(sink).list(parse(line).commands, decides);
  else sink.add({ words: line.match(/[^ ]+/g) ?? [], settings: [], reads: [], writes: [], appends: false, decides });
}
