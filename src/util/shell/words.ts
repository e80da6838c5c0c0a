const TOKEN = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|()<>])+|[;&|()\n]/gs;
const QUOTING = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;
const PREFIX = /^(?:\w+=|(?:sudo|env|command|exec|then|do|else)$)/;

/**
 * The words of each simple command in a shell line, without quotes or leading assignments. Nothing is expanded.
 * It runs on every `diagnose`, which is why it does not load a full shell parser.
 */
export function simpleCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const token of line.match(TOKEN) ?? []) {
    const words = commands.at(-1) ?? [];
    if (/^[;&|()\n]$/.test(token)) commands.push([]);
    else if (words.length > 0 || !PREFIX.test(token))
      words.push(token.replace(QUOTING, (_, single, double, escaped) => single ?? double ?? escaped));
  }
  return commands.filter((words) => words.length > 0);
}
