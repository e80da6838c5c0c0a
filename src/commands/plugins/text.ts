import type { PluginFinding } from "../../agents/registry.js";
import { wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";

export function renderPlugins(findings: PluginFinding[], style: Style): string[] {
  const paints = { OK: style.green, WARN: style.yellow, FAIL: style.red };
  const counts = Object.keys(paints).map((level) => `${findings.filter((it) => it.level === level).length} ${level}`);
  return [
    ...findings.flatMap(({ level, category, message, remediation }) => [
      ...wrap(`${category}: ${message}`, style.width, `${paints[level](level.padEnd(4))}  `),
      ...(remediation ? wrap(remediation, style.width, "      → ") : []),
    ]),
    "",
    counts.join(", "),
  ];
}
