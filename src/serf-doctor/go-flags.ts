import type { Parameter } from "../commands/kit/command.js";
import { UsageError } from "../core/errors.js";

const BOOLEANS = /^(?:(1|t|T|true|TRUE|True)|0|f|F|false|FALSE|False)$/;

export type Options = readonly Parameter[];

export interface GoArguments {
  positionals: string[];
  /** By camelCase name. */
  values: Record<string, string | boolean>;
  wantsHelp: boolean;
}

const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

function booleanValue(name: string, value = "true"): boolean {
  const match = BOOLEANS.exec(value);
  if (!match) throw new UsageError(`invalid boolean value "${value}" for -${name}`);
  return match[1] !== undefined;
}

function textValue(name: string, placeholder: string, value: string | undefined): string {
  if (value === undefined) throw new UsageError(`flag needs an argument: -${name}`);
  if (placeholder !== "<n>") return value;
  if (!/^[+-]?\d+$/.test(value)) throw new UsageError(`invalid value "${value}" for flag -${name}: not a whole number`);
  // The Go tool treats every number below 1 alike.
  return String(Math.max(0, Number(value)));
}

/** Parses by the rules of Go's flag package: one dash or two, `=value`, and no value after a boolean flag. */
export function parseGoFlags(argv: readonly string[], options: Options): GoArguments {
  const placeholders = new Map(
    options.map(([syntax]) => [/--([\w-]+)/.exec(syntax)?.[1], /<[^<>]*>/.exec(syntax)?.[0]]),
  );
  const parsed: GoArguments = { positionals: [], values: {}, wantsHelp: false };
  const rest = [...argv];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, name, inline] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (word === "--") parsed.positionals.push(...rest.splice(0));
    else if (name === undefined) parsed.positionals.push(word);
    else if (name === "h" || name === "help") return { ...parsed, wantsHelp: true };
    else if (!placeholders.has(name)) throw new UsageError(`flag provided but not defined: -${name}`);
    else {
      const placeholder = placeholders.get(name);
      const value = placeholder ? textValue(name, placeholder, inline ?? rest.shift()) : booleanValue(name, inline);
      if (value === "") delete parsed.values[camelCase(name)];
      else parsed.values[camelCase(name)] = value;
    }
  }
  return parsed;
}
