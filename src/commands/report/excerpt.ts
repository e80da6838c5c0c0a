import { argumentsOf, type ToolCall } from "../../core/event.js";
import { redactedData } from "../../privacy/gate.js";
import { plural } from "../../util/format.js";
import { errorLine } from "../../work/errors.js";

/** Text is redacted before it is cut, since half a secret is not recognised. */

const [HEAD, TAIL, TAIL_OF_FAILURE] = [300, 300, 900];
/** Cutting less than this saves nothing. */
const LEAST_CUT = 60;

/** A slice would keep the whole text in memory. This also mends a character that was cut in two. */
const copyOf = (text: string): string => Buffer.from(text).toString();

/** The start and the end of a text. A failure keeps more of its end, and the line that names the error. */
export function excerpt(text: string, failed = false): string {
  const safe = redactedData(text).trim();
  const tail = failed ? TAIL_OF_FAILURE : TAIL;
  if (safe.length <= HEAD + tail + LEAST_CUT) return copyOf(safe);
  const [start, end] = [safe.slice(0, HEAD), safe.slice(-tail)];
  const error = failed ? errorLine(safe) : undefined;
  const kept = error && !start.includes(error) && !end.includes(error) ? `, among them: ${error}` : "";
  return copyOf(`${start}\n[… ${plural(safe.length - HEAD - tail, "character")} left out${kept} …]\n${end}`);
}

export function inputOf(call: ToolCall): string {
  return excerpt(call.action.type === "shell" ? call.action.command : JSON.stringify(redactedData(argumentsOf(call))));
}
