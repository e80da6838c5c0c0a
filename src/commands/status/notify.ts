import type { Environment } from "../../core/environment.js";
import { safeText } from "../../privacy/gate.js";
import { oneLine } from "../../terminal/layout.js";

const [ESCAPE, BELL] = ["\x1b", "\x07"];

/** The bell, and the sequence with which this terminal shows a desktop notification. One that has none ignores it. */
export function notification(text: string, { vars }: Environment): string {
  const body = oneLine(safeText(text)).replaceAll(";", ",");
  const takes777 = vars.VTE_VERSION !== undefined || /^(?:foot|rxvt)/.test(vars.TERM ?? "");
  const sequence = `${ESCAPE}]${takes777 ? "777;notify;agent-doctor;" : "9;agent-doctor: "}${body}${BELL}`;
  return BELL + (vars.TMUX ? `${ESCAPE}Ptmux;${ESCAPE}${sequence}${ESCAPE}\\` : sequence);
}
