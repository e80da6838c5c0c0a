import type { RunbookTest } from "../diagnosis/runbook-test.js";
import { wrap } from "./layout.js";
import type { Style } from "./style.js";
export function targetLines({ targets }: RunbookTest, style: Style): string[] {
  return targets.flatMap(({ selector, expected, tripped, not_evaluated }) => {
    const gaps = not_evaluated.length > 0 ? ` (not evaluated: ${not_evaluated.join("; ")})` : "";
    return wrap(`${selector}: ${tripped.join("; ") || "no findings"}${gaps}`, style.width, `  ${expected.padEnd(9)}`);
  });
}
