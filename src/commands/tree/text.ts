import { failureLines } from "../../terminal/fields.js";
import { displayWidth, oneLine } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import type { TreeNode } from "./run.js";

function nodeLines(node: TreeNode, indent: string, style: Style): string[] {
  const lastRun = node.last_outcome && node.last_outcome !== "completed" && `(last run ${node.last_outcome})`;
  const words = [node.edge, node.session_id, node.agent_type && `(${node.agent_type})`, node.status, lastRun];
  const lines = [indent + oneLine(words.filter(Boolean).join(" "))];
  for (const extra of [node.transcript_ref && `→ ${node.transcript_ref}`, node.note && `[${node.note}]`]) {
    if (!extra) continue;
    const joined = `${lines.at(-1)} ${oneLine(extra)}`;
    if (displayWidth(joined) <= style.width) lines[lines.length - 1] = joined;
    else lines.push(`${indent}  ${oneLine(extra)}`);
  }
  const children = (node.children ?? []).flatMap((child) => nodeLines(child, `${indent}  `, style));
  return [...lines, ...failureLines(node, style, `${indent}  `), ...children];
}

export function renderTree(root: TreeNode, style: Style): string[] {
  return nodeLines(root, "", style);
}
