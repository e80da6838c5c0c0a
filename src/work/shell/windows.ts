import type { Dialect } from "../../core/event.js";
import type { Joiner, SimpleCommand, StepSink } from "./step.js";

/** Reads PowerShell and `cmd` well enough to name each program and its words. It evaluates nothing. */

const HERE_STRING = /@(["'])\r?\n[\s\S]*?(?:\n\1@|$)/y;
const OPERATOR = /&&|\|\||[\d*]?>>?(?:&\d)?|[|&;\n{}()]/y;
const WORD: Record<Dialect, RegExp> = {
  powershell: /(?:'[^']*'?|"(?:`.|[^"`])*"?|`\r?\n|[^\s|&;{}()>'"])+/y,
  cmd: /(?:"[^"]*"?|[^\s|&()>"])+/y,
};
const QUOTED: Record<Dialect, RegExp> = { powershell: /'([^']*)'|"([^"]*)"|`\r?\n/g, cmd: /"()([^"]*)"/g };
const JOINERS: ReadonlySet<string> = new Set<Joiner>(["&&", "||", "|"]);
const NO_FILE = /^(?:\$null|nul)$/i;
/** A statement that starts with one of these names no program. */
const NO_PROGRAM = /^(?:[$@[-]|\d+$|(?:if|else|elseif|foreach|for|while|do|try|catch|finally|return|throw)$)/i;
const VARIABLE = /^\$(?:env:)?(\w+)(?:=(.*))?$/is;

interface Token {
  text: string;
  isOperator: boolean;
}

function tokensOf(line: string, dialect: Dialect): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const text = pattern.exec(line)?.[0];
    at += text?.length ?? 0;
    return text;
  };
  while (at < line.length) {
    if (take(/[ \t\r]+|#.*/y)) continue;
    const text = take(HERE_STRING)?.slice(3, -3);
    const operator = text === undefined ? take(OPERATOR) : undefined;
    const word = text ?? operator ?? take(WORD[dialect])?.replace(QUOTED[dialect], "$1$2");
    if (word === undefined) at++;
    else if (word !== "") tokens.push({ text: word, isOperator: operator !== undefined });
  }
  return tokens;
}

/** `$name = value` sets a variable, and `$name = program …` runs the program too. */
function withoutAssignment(command: SimpleCommand): SimpleCommand {
  const [first = "", second, ...rest] = command.words;
  const [, name, joined] = VARIABLE.exec(first) ?? [];
  if (!name || (joined === undefined && second !== "=")) return command;
  const value = joined === undefined ? rest : [joined];
  return value.length > 1 ? { ...command, words: value } : { ...command, words: [":"], settings: [`${name}=${value}`] };
}

export function parseWindows(line: string, dialect: Dialect, decides: boolean, sink: StepSink): void {
  const commands: { command: SimpleCommand; joiner: Joiner }[] = [];
  const empty = (): SimpleCommand => ({
    words: [],
    settings: [],
    reads: [],
    writes: [],
    appends: false,
    decides: false,
  });
  let command = empty();
  let redirect = "";
  for (const { text, isOperator } of [...tokensOf(line, dialect), { text: ";", isOperator: true }]) {
    if (!isOperator) {
      if (!redirect) command.words.push(text);
      else if (NO_FILE.test(text)) command.discardsOutput = true;
      else Object.assign(command, { writes: [text], appends: redirect.endsWith(">>") });
    } else if (!text.includes(">")) {
      const whole = withoutAssignment(command);
      const joiner = JOINERS.has(text) ? (text as Joiner) : ";";
      if (!NO_PROGRAM.test(whole.words[0] ?? "$")) commands.push({ command: whole, joiner });
      command = empty();
    }
    redirect = isOperator && text.endsWith(">") ? text : "";
  }
  const lastChainAt = commands.findLastIndex(({ joiner }, at) => at < commands.length - 1 && joiner !== "&&") + 1;
  for (const [index, { command: one, joiner }] of commands.entries()) {
    sink.add({ ...one, decides: decides && index >= lastChainAt });
    if (sink.last) sink.last.joiner = joiner;
  }
}
