import { withLines } from "./lines.js";

/** Whether a log holds a word of ASCII letters and digits, in either case. It looks at a buffer of lines at a time. */
export function fileHolds(path: string, word: string): boolean {
  const wanted = word.toLowerCase();
  return withLines(path, {}, (lines) => {
    while (lines.next()) {
      const end = Math.max(lines.end, lines.lastNewline);
      if (lines.buffer.toString("latin1", lines.start, end).toLowerCase().includes(wanted)) return true;
      if (end > lines.end) lines.next(end);
    }
    return false;
  });
}
