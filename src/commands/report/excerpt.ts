import { argumentsOf, type ToolCall } from "../../core/event.js";
import { redactedData, shorten } from "../../privacy/gate.js";
import { plural } from "../../util/format.js";
import { errorLine } from "../../work/errors.js";

const [HEAD, TAIL, TAIL_OF_FAILURE] = [300, 300, 900];
/** Cutting less than this saves nothing. */
const LEAST_CUT = 60;

/** A slice would keep the whole text in memory. */
const copyOf = (text: string): string => Buffer.from(text).toString();

/** The start and the end of a text. A failure keeps more of its end, and the line that names the error. */
export function excerpt(text: string, failed = false): string {
  const tail = failed ? TAIL_OF_FAILURE : TAIL;
  const gap = (whole: string): string => {
    const error = failed ? errorLine(whole) : undefined;
    const isLeftOut = error && !whole.slice(0, HEAD).includes(error) && !whole.slice(-tail).includes(error);
    return `\n[… ${plural(whole.length - HEAD - tail, "character")} left out${isLeftOut ? `, among them: ${error}` : ""} …]\n`;
  };
  return copyOf(shorten(text, { head: HEAD, tail, slack: LEAST_CUT, tidy: (whole) => whole.trim(), gap }));
}

export function inputOf(call: ToolCall): string {
  return excerpt(call.action.type === "shell" ? call.action.command : JSON.stringify(redactedData(argumentsOf(call))));
}
