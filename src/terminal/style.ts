import { homedir } from "node:os";
import { styleText } from "node:util";
import { isTerminal } from "./stdio.js";

type Paint = (text: string) => string;

/** How text is shown. Without colour, each paint leaves its text as it is. */
export interface Style {
  width: number;
  /** Shown as `~` in paths. */
  home: string;
  bold: Paint;
  dim: Paint;
  red: Paint;
  yellow: Paint;
  green: Paint;
  cyan: Paint;
}

export function createStyle({ color, width, home }: { color: boolean; width: number; home: string }): Style {
  const paint = (format: Parameters<typeof styleText>[0]): Paint =>
    color ? (text) => styleText(format, text, { validateStream: false }) : (text) => text;
  return {
    width,
    home,
    bold: paint("bold"),
    dim: paint("dim"),
    red: paint("red"),
    yellow: paint("yellow"),
    green: paint("green"),
    cyan: paint("cyan"),
  };
}

const PAGE_WIDTH = 80;
const MIN_WIDTH = 40;

/** The style that suits standard output. */
export function terminalStyle(): Style {
  const isTTY = isTerminal("stdout");
  const columns = isTTY && process.stdout.columns;
  const color = isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const width = columns ? Math.max(MIN_WIDTH, Math.min(columns, PAGE_WIDTH)) : PAGE_WIDTH;
  return createStyle({ color, width, home: homedir() });
}
