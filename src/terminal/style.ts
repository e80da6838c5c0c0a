import { styleText } from "node:util";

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
