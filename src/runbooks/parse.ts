import { type Document, isNode, LineCounter, parseDocument } from "yaml";
import { causeOf } from "../core/errors.js";
import { asArray, asObject } from "../core/json.js";
import type { Check, Problem, Runbook } from "../core/runbook.js";
import { compileCheck, type KeyPath } from "./check.js";
import { type FencedBlock, outlineOf } from "./markdown.js";
import { auditBlockSchema, checkSchema } from "./schema.js";

const MAX_RUNBOOK_LENGTH = 2 ** 20;
const AUDIT_KEY = /^[ \t]*["']?audit["']?[ \t]*:/im;
const SECTIONS = ["HEALTHY", "INSPECT", "CLASSIFY"];

export interface Parsed {
  runbook: Runbook;
  /** With any of these, the runbook must not run. */
  errors: Problem[];
}

const isKeyless = (block: string): boolean => /\bmetric:/.test(block) && !AUDIT_KEY.test(block);

/** The line of the value at a path, or of the nearest thing around it that exists. */
function lineOf(document: Document, lines: LineCounter, path: KeyPath): number {
  const node = document.getIn(path, true);
  if (isNode(node) && node.range) return lines.linePos(node.range[0]).line;
  return path.length === 0 ? 1 : lineOf(document, lines, path.slice(0, -1));
}

function parseBlock(block: FencedBlock, { runbook, errors }: Parsed): void {
  const lineCounter = new LineCounter();
  const document = parseDocument(block.text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const problem = (path: KeyPath, message: string): Problem => ({
    line: block.line + lineOf(document, lineCounter, path),
    message,
  });
  const [syntax] = document.errors;
  if (syntax) {
    const line = block.line + lineCounter.linePos(syntax.pos[0]).line;
    const hint = /op: [>!]/.test(block.text.split("\n")[line - block.line - 1] ?? "")
      ? '; an operator needs quotes, as in op: ">="'
      : "";
    errors.push({ line, message: `the audit block is not valid YAML: ${syntax.message}${hint}` });
    return;
  }
  const data: unknown = document.toJS();
  const shaped = auditBlockSchema.safeParse(data);
  for (const { path, message } of shaped.error?.issues ?? []) {
    const keys = path.filter((key) => typeof key !== "symbol");
    const name = keys.findLast((key) => typeof key === "string");
    errors.push(problem(keys, document.hasIn(keys) ? `${name}: ${message}` : `\`${name}\` is missing`));
  }
  shaped.data?.audit.forEach((source, index) => {
    const check = compileCheck(source, (path, message) => errors.push(problem(["audit", index, ...path], message)));
    const same = (other: Check): boolean => other.title === check.title && other.category === check.category;
    if (runbook.checks.some(same))
      errors.push(problem(["audit", index], "a check with this title and category stands above"));
    runbook.checks.push(check);
    for (const key of Object.keys(asObject(asArray(asObject(data).audit)[index]))) {
      if (!Object.hasOwn(checkSchema.shape, key))
        runbook.warnings.push(problem(["audit", index, key], `unknown key "${key}" is ignored`));
    }
  });
}

/** Reads a runbook, and finds all its mistakes at once. Nothing in it is ever executed. */
export function parseRunbook(name: string, markdown: string): Parsed {
  const tooLong = markdown.length > MAX_RUNBOOK_LENGTH;
  const { summary, sections, blocks, steps } = outlineOf(tooLong ? "" : markdown);
  const parsed: Parsed = { runbook: { name, summary, checks: [], manual: steps, warnings: [] }, errors: [] };
  const { runbook, errors } = parsed;
  if (tooLong) errors.push({ line: 1, message: "a runbook may be at most 1 MiB" });
  for (const block of blocks.filter(({ text, language }) => AUDIT_KEY.test(text) && /^(?:ya?ml)?$/.test(language))) {
    const { line } = block;
    try {
      if (!block.closed) errors.push({ line, message: "the audit block's fence is never closed" });
      else if (block.section !== "CLASSIFY")
        errors.push({ line, message: "the audit block must stand under ## CLASSIFY" });
      else parseBlock(block, parsed);
    } catch (error) {
      errors.push({ line, message: `the audit block cannot be read: ${causeOf(error)}` });
    }
  }
  // Checks under a mistyped key would otherwise never run, and nothing would say so.
  for (const { line } of blocks.filter(({ section, text }) => section === "CLASSIFY" && isKeyless(text))) {
    errors.push({ line, message: "a block of checks must start with `audit:`" });
  }
  if (errors.length === 0 && runbook.checks.length === 0) {
    const stray = markdown.split("\n").findIndex((line) => /^audit:/.test(line));
    if (stray >= 0) errors.push({ line: stray + 1, message: "the audit block must be inside a ```yaml fence" });
    else if (steps.length === 0)
      errors.push({ line: 1, message: "it has neither an audit block nor a manual step under ## CLASSIFY" });
  }
  for (const section of SECTIONS.filter((wanted) => !sections.has(wanted))) {
    runbook.warnings.push({ line: 1, message: `it has no ## ${section} section` });
  }
  return parsed;
}
