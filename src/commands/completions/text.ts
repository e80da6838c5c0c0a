// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell code

import { shellLine } from "../../util/shell-quote.js";
import type { Completion, CompletionPoint, Completions } from "./run.js";

const quoted = (text: string): string => shellLine([text]);
const wordsOf = (offers: readonly Completion[]): string[] => offers.map(({ word }) => word);

/**
 * The part that bash and zsh share: from `first`, `second`, `previous` and `current`, it sets `offers`.
 * With no offer, the shell completes a file's name.
 */
function chooseOffers(points: readonly CompletionPoint[]): string[] {
  const branch = ({ command, subcommands, choices, options }: CompletionPoint): string[] => [
    `    ${command === "" ? '" "' : command.includes(" ") ? quoted(command) : `${quoted(`${command} `)}${subcommands.length > 0 ? "" : "*"}`})`,
    '      case "$previous" in',
    ...options.flatMap(({ word, choices }) =>
      choices ? `        ${word}) offers=${quoted(choices.join(" "))} ;;` : [],
    ),
    `        *) [[ $current == -* ]] && offers=${quoted(wordsOf(options).join(" "))} ||`,
    `          offers=${quoted([...wordsOf(subcommands), ...choices].join(" "))} ;;`,
    "      esac ;;",
  ];
  return ['  case "$first $second" in', ...points.flatMap(branch), "  esac"];
}

function bash(points: readonly CompletionPoint[]): string[] {
  return [
    "_agent_doctor() {",
    '  local current="${COMP_WORDS[COMP_CWORD]}" previous="${COMP_WORDS[COMP_CWORD-1]}" first= second= offers=',
    '  ((COMP_CWORD > 1)) && first="${COMP_WORDS[1]}"',
    '  ((COMP_CWORD > 2)) && second="${COMP_WORDS[2]}"',
    ...chooseOffers(points),
    '  COMPREPLY=($(compgen -W "$offers" -- "$current"))',
    "}",
    "complete -o default -F _agent_doctor agent-doctor",
  ];
}

function zsh(points: readonly CompletionPoint[]): string[] {
  return [
    "_agent_doctor() {",
    '  local current="$words[CURRENT]" previous="$words[CURRENT-1]" first= second= offers=',
    '  ((CURRENT > 2)) && first="$words[2]"',
    '  ((CURRENT > 3)) && second="$words[3]"',
    ...chooseOffers(points),
    "  compadd -- $=offers || _files",
    "}",
    "(($+functions[compdef])) || { autoload -Uz compinit && compinit; }",
    "compdef _agent_doctor agent-doctor",
  ];
}

function fish(points: readonly CompletionPoint[]): string[] {
  const text = (words: string): string => `'${words.replace(/['\\]/g, "\\$&")}'`;
  const lines = points.flatMap(({ command, subcommands, choices, options }) => {
    const pattern = `^${command}${subcommands.length > 0 ? "$" : "( |$)"}`;
    const complete = `complete -c agent-doctor -n ${text(`__agent_doctor_after '${pattern}'`)}`;
    const valueFlags = (words: string[] | null): string =>
      !words ? "" : words.length > 0 ? ` -xa ${text(words.join(" "))}` : " -r";
    return [
      ...subcommands.map(({ word, meaning }) => `${complete} -fa ${word} -d ${text(meaning)}`),
      ...(choices.length > 0 ? [`${complete} -fa ${text(choices.join(" "))}`] : []),
      ...options.map(
        (option) => `${complete} -l ${option.word.slice(2)}${valueFlags(option.choices)} -d ${text(option.meaning)}`,
      ),
    ];
  });
  return [
    "function __agent_doctor_after",
    "    set -l typed (commandline -opc)",
    "    set -e typed[1]",
    '    string match -qr -- $argv[1] "$typed"',
    "end",
    ...lines,
  ];
}

export function renderCompletions({ shell, points }: Completions): string[] {
  return { bash, zsh, fish }[shell](points);
}
