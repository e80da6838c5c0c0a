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
  const paint = (on: number, off: number): Paint =>
    color ? (text) => `\x1b[${on}m${text}\x1b[${off}m` : (text) => text;
  return {
    width,
    home,
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    yellow: paint(33, 39),
    green: paint(32, 39),
    cyan: paint(36, 39),
  };
}
