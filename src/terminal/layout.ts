import stringWidth from "fast-string-width";

/** The columns that a text takes in a terminal. `string-width` would take 50 ms to load. */
export const displayWidth = (text: string): number => stringWidth(text);

/** Text from a log on one line, so that it cannot pass for a line of ours. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, (space) => (/[\n\t]/.test(space) ? " " : space));
}

/** Cuts a text without colour to a width, and marks the cut. */
export function clip(text: string, width: number): string {
  if (2 * text.length <= width || displayWidth(text) <= width) return text;
  const kept = [...text].slice(0, Math.max(0, width - 1));
  while (displayWidth(kept.join("")) >= width && kept.length > 0) kept.pop();
  return `${kept.join("")}…`;
}

/** As `clip`, but keeps the end of the text, as suits a path. */
export function clipStart(text: string, width: number): string {
  const backwards = (one: string): string => [...one].reverse().join("");
  return backwards(clip(backwards(text), width));
}

/** The words of a text. A command in backticks is one word if it fits a line, so that it can be copied. */
function wordsOf(text: string, room: number): string[] {
  const pieces = text.match(/(?:`[^`\n\t]{1,200}`|[^ \t\n])+/g) ?? [];
  return pieces.flatMap((piece) => (displayWidth(piece) > room ? piece.split(" ") : piece));
}

/** Fills lines up to `width`. The first starts with `lead`, and the rest are indented to match it. */
export function wrap(text: string, width: number, lead = ""): string[] {
  const indent = " ".repeat(displayWidth(lead));
  const lines: string[] = [];
  let line = "";
  for (const word of wordsOf(text, width - indent.length)) {
    if (line !== "" && indent.length + displayWidth(line) + 1 + displayWidth(word) > width) {
      lines.push(line);
      line = word;
    } else line = line === "" ? word : `${line} ${word}`;
  }
  return [...lines, line].map((content, index) => (index === 0 ? lead : indent) + content);
}

/** Breaks a command line between its words, with backslashes, so that it can still be pasted. */
export function wrapCommand(command: string, width: number, lead = ""): string[] {
  const indent = " ".repeat(displayWidth(lead) + 2);
  // An option stays with a short value.
  const [first = "", ...words] =
    command.match(/(?:--[\w-]+ (?=[\w:.][\w:./-]{0,39}(?: |$)))?(?:'[^']*'|\\.|[^\s'])+/g) ?? [];
  const lines: string[] = [];
  let line = lead + first;
  words.forEach((word, index) => {
    const room = index === words.length - 1 ? width : width - 2;
    if (displayWidth(line) + 1 + displayWidth(word) <= room) line += ` ${word}`;
    else {
      lines.push(`${line} \\`);
      // A long word gives up its indent, so that the terminal does not break it.
      line = indent.slice(0, Math.max(1, room - displayWidth(word))) + word;
    }
  });
  return [...lines, line];
}

/** Aligns cells in columns. A column of which every cell after the first is a number goes to the right. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const columns = (cells[0] ?? []).map((_, column) => ({
    width: cells.reduce((widest, row) => Math.max(widest, displayWidth(row[column] ?? "")), 0),
    numeric: cells.length > 1 && cells.slice(1).every((row) => /^(?:[\d,.]+|-)$/.test(row[column] ?? "-")),
  }));
  const pad = (cell: string, column: number): string => {
    const padding = " ".repeat(Math.max(0, (columns[column]?.width ?? 0) - displayWidth(cell)));
    return columns[column]?.numeric ? padding + cell : cell + padding;
  };
  return cells.map((row) => row.map(pad).join("  ").trimEnd());
}

/** The sections that have any lines, with an empty line between each two. */
export const spaced = (sections: readonly string[][]): string[] =>
  sections.filter((lines) => lines.length > 0).flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
