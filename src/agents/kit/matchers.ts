/**
 * Whether a hook's matcher can never fire. Servers and later versions add tools that are not known here, so an unknown
 * name passes. Only a matcher each of whose alternatives is a known mistake is accused.
 */
import type { Flaw } from "../../core/install.js";
import { wordList } from "../../util/words.js";

/** What agents call the tools that hooks are mostly written for. */
const USUAL_NAMES = {
  shell: wordList("bash shell run_shell_command exec_command shell_command local_shell"),
  edit: wordList("edit multiedit replace edit_file apply_patch"),
  write: wordList("write write_file"),
  read: wordList("read read_file"),
};
type Role = keyof typeof USUAL_NAMES;

export interface MatcherRules {
  /** The names that the event is known to be matched against. */
  names: readonly string[];
  /** Set if those are tools: the agent's name for each usual tool. */
  tools?: Partial<Record<Role, string>>;
  /** How the names of the tools of MCP servers start. */
  serverPrefix?: string;
  /** Where a pattern for a call's arguments belongs. */
  forArguments?: string;
  /** The names in a matcher that the agent compares as a whole. Undefined for one that it takes as an expression. */
  listIn?(matcher: string): string[] | undefined;
  /** The expression in JavaScript's syntax, or why the agent refuses it. */
  translate?(matcher: string): string | Flaw;
}

/** The events without a tool that Claude Code defined, and what their matchers are compared with. */
export const TRIGGERS: Readonly<Record<string, string[]>> = {
  SessionStart: wordList("startup resume clear compact"),
  PreCompact: wordList("manual auto"),
  PostCompact: wordList("manual auto"),
};

/** `meant` is the name that belongs in the place of one alternative. */
type MatcherFlaw = Flaw & { meant?: string };

/** An expression with more repeats than this is not tried, since it could take for ever. */
const MOST_REPEATS = 4;
const TOKEN = /\\.|\[(?:\\.|[^\\\]]){0,200}\]|./gs;
const NOT_AN_EXPRESSION: Flaw = {
  cause: "its matcher is not a regular expression",
  remedy: "Write .* for any text, and put a backslash before a bracket that is meant as it stands.",
};

/** Each alternative, and the `outline` of it: what it has outside its groups and classes. */
function alternativesIn(expression: string): { source: string; outline: string }[] {
  let current = { source: "", outline: "" };
  const found = [current];
  let depth = 0;
  for (const [token] of expression.matchAll(TOKEN)) {
    if (token === "|" && depth === 0) {
      current = { source: "", outline: "" };
      found.push(current);
      continue;
    }
    if (token === "(") depth++;
    if (token === ")") depth--;
    current.source += token;
    if (depth === 0) current.outline += token === ")" || token.startsWith("[") ? "." : token;
  }
  return found;
}

const roleOf = (name: string): Role | undefined =>
  (Object.keys(USUAL_NAMES) as Role[]).find((role) => USUAL_NAMES[role].includes(name.toLowerCase()));

function mayMatch(source: string, { names }: MatcherRules): boolean {
  if ((source.match(/[*+?{]/g)?.length ?? 0) > MOST_REPEATS || /\)[*+{]|\\[1-9k]/.test(source)) return true;
  return names.some((name) => RegExp(source).test(name));
}

const useMatcher = (matcher: string): string => `Use the matcher "${matcher}".`;
const misnamed = (cause: string, meant: string): MatcherFlaw => ({ cause, meant, remedy: useMatcher(meant) });

/** The flaw of a matcher each of whose alternatives has one. Its remedy leaves none of them out. */
function ifAll(flaws: readonly (MatcherFlaw | undefined)[]): Flaw | undefined {
  const [first] = flaws;
  if (!first || !flaws.every(Boolean)) return undefined;
  const names = [...new Set(flaws.map((flaw) => flaw?.meant))];
  const { cause, remedy } = flaws.find((flaw) => !flaw?.meant) ?? { ...first, remedy: useMatcher(names.join("|")) };
  return { cause, remedy };
}

/** A name that is none of the known ones, and is compared as a whole. */
function nameFlaw(name: string, { names, tools, serverPrefix }: MatcherRules): MatcherFlaw | undefined {
  const meant = names.find((known) => known.toLowerCase() === name.toLowerCase());
  if (meant) return misnamed("its matcher has a name in the wrong case", meant);
  const role = roleOf(name);
  if (role && !tools && names.length > 0)
    return {
      cause: "its matcher names a tool, and this event has none",
      remedy: `Use one of ${names.join(", ")}, or remove the matcher.`,
    };
  const own = role && tools?.[role];
  if (own) return misnamed("its matcher has another agent's name for a tool", own);
  return serverPrefix && name.startsWith(serverPrefix) && /^mcp__[^\W_]+(?:[_-][^\W_]+)*(?:__)?$/.test(name)
    ? {
        cause: "its matcher names an MCP server, and no tool of it",
        remedy: "End it with __.* to match all tools of that server.",
      }
    : undefined;
}

/** Whether what follows a word may be the rest of a longer name, as in `write(_file)` or `Task(Plan|Run)`. */
function mayGoOnAsName(word: string, rest: string, { names }: MatcherRules): boolean {
  // A word in lower case may be a part of the name of a server's tool.
  const isPart = !/[A-Z]/.test(word) && !names.includes(word);
  if (!rest.startsWith("(")) return isPart && /^(?::|\\\()[*?]/.test(rest);
  if (/^\(\?|\)[?*{]/.test(rest)) return true;
  return rest
    .slice(1)
    .split("|")
    .some((branch) => !/[ /:]|\\\.|\w\.\w|^\*/.test(branch) && (isPart || /^(?:[A-Z_[)-]|\\w|\.[*+]|$)/.test(branch)));
}

/** A matcher that is about a call's arguments, as a permission rule or a file's name is. */
function argumentsFlaw(source: string, outline: string, rules: MatcherRules): Flaw | undefined {
  const { names, tools, forArguments = "test the arguments in the hook's command" } = rules;
  if (!tools) return undefined;
  const [, head = "", rest = ""] = /^\^?(\w+)((?:\\?\(|:).*)/.exec(source) ?? [];
  const role = roleOf(head);
  const tool = names.includes(head) ? head : role && tools[role];
  const remedy = `Match ${tool ?? "the tool's name"} alone, and ${forArguments}.`;
  if (tool && !mayGoOnAsName(head, rest, rules))
    return {
      cause: "its matcher is written like a permission rule, but is compared with the tool's name only",
      remedy,
    };
  return /[ "=/](?![*?{])|\\\.\w{1,5}\$?$/.test(outline)
    ? { cause: "its matcher has text that no tool's name has, and is compared with that name only", remedy }
    : undefined;
}

function alternativeFlaw(source: string, outline: string, rules: MatcherRules): MatcherFlaw | undefined {
  const { serverPrefix = "mcp__" } = rules;
  if (mayMatch(source, rules)) return undefined;
  if (serverPrefix !== "mcp__" && /^\^?mcp__/.test(source))
    return {
      cause: "its matcher has another agent's name for an MCP tool",
      remedy: `Use a matcher of the form ${serverPrefix}<server>_<tool>.`,
    };
  const [, start, name = ""] = /^(\^?)(\w+)(?:\$|\.\*|\(\.\*\))?$/.exec(source) ?? [];
  // A word in lower case may be a part of the name of a server's tool.
  const isWhole = /[A-Z]/.test(name) || start || !rules.tools;
  if (name) return isWhole ? nameFlaw(name, { ...rules, serverPrefix: undefined }) : undefined;
  return argumentsFlaw(source, outline, rules);
}

function isExpression(text: string): boolean {
  try {
    return Boolean(RegExp(text));
  } catch {
    return false;
  }
}

export function matcherFlaw(matcher: string, rules: MatcherRules): Flaw | undefined {
  if (matcher === "" || matcher === "*") return undefined;
  const list = rules.listIn?.(matcher);
  if (list)
    return ifAll(
      list.map((name) =>
        rules.names.includes(name) ? undefined : (nameFlaw(name, rules) ?? argumentsFlaw(name, name, rules)),
      ),
    );
  const expression = rules.translate?.(matcher) ?? matcher;
  if (typeof expression !== "string") return expression;
  if (!isExpression(expression))
    return argumentsFlaw(matcher, matcher.replace(/^\*+\./, "\\."), rules) ?? NOT_AN_EXPRESSION;
  const whole = /^\^\((?:\?:)?([\w|]+)\)\$$/.exec(expression)?.[1]?.replace(/\w+/g, "^$&$$") ?? expression;
  return ifAll(alternativesIn(whole).map(({ source, outline }) => alternativeFlaw(source, outline, rules)));
}
