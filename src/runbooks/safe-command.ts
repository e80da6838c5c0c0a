/** A runbook may come with a repository, and a finding from a model. A command that either suggests must only read. */

/** Written out, and not taken from the commands, so that a new command cannot be suggested until someone adds it. */
export const SHOWING_COMMANDS =
  "apilog check claims evidence jobs locate lock mutations resumable sessions trace transcript tree usage watches".split(
    " ",
  );
const WRITING_OPTION = /^--(?:rescue|out|apply)/;
/** A value from a log could spell an option, so only these may begin a word, and only as the whole of it. */
const WHOLE_PLACEHOLDER = /^\{(?:ref|range|runtime|session|watch\.subject)\}$/;
/** A word as `shellLine` writes it: plain, or in single quotes. */
const SHELL_WORD = /[\w@%+=:,./-]+|'[^'\n]*'/g;

function onlyShows([command = "", ...words]: readonly string[]): boolean {
  return SHOWING_COMMANDS.includes(command) && !words.some((word) => WRITING_OPTION.test(word));
}

/** Whether a `show` template only reads, whatever is filled into it. */
export function isSafeTemplate(template: string): boolean {
  const words = template.trim().split(/\s+/);
  // Of the commands that show, only this one has an option that writes.
  if (words[0] === "resumable") return words.length === 2 && words[1] === "{ref}";
  const isFixed = (word: string): boolean => !word.includes("{") || /^\w/.test(word) || WHOLE_PLACEHOLDER.test(word);
  return onlyShows(words) && words.every(isFixed);
}

/** Whether a line is one call of ours that only reads, with nothing else for a shell to do. */
export function isSafeCommandLine(line: string): boolean {
  const quoted = line.match(SHELL_WORD) ?? [];
  const [program, ...words] = quoted.map((word) => word.replaceAll("'", ""));
  return quoted.join(" ") === line && program === "agent-doctor" && onlyShows(words);
}
