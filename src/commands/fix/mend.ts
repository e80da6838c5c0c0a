import type { HookRules, SettingsFile } from "../../core/install.js";
import { type HookRepair, hooksIn } from "../../install/hooks.js";
import { jsonc, parseSettings } from "../../install/settings.js";

const MAX_STEPS = 200;
const JSON_TOKEN = /"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[\s\S]*?\*\/|[{}[\],]|[^\s"{}[\],/]+|\S/g;
const OPEN_TOML_STRING = /^\s*[\w.-]+\s*=\s*(["'])[^"'#\\]*[^"'#\\\s](?=\s*$)/;

/** A text after an edit, and what the edit was. */
interface Step {
  text: string;
  change: string;
}

const splice = (text: string, at: number, length: number, insert: string): string =>
  text.slice(0, at) + insert + text.slice(at + length);
const lineEnding = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** Mends one slip of punctuation that can be read in only one way. */
function mendJson(text: string): Step | undefined {
  const tokens = [...text.matchAll(JSON_TOKEN)].filter(([token]) => !/^\/[/*]/.test(token));
  const open: string[] = [];
  for (const [index, match] of tokens.entries()) {
    const [token] = match;
    const next = tokens[index + 1];
    const end = match.index + token.length;
    if (token === "{" || token === "[") open.push(token);
    else if (token === "}" || token === "]") open.pop();
    if (token === "," && /^[}\]]/.test(next?.[0] ?? ""))
      return { text: splice(text, match.index, 1, ""), change: "remove a trailing comma" };
    const endsValue = /^(?:".*"|[}\]]|:?(?:true|false|null|-?[\d.]+))$/.test(token);
    if (endsValue && open.length > 0 && next && /^["{]/.test(next[0]) && text.slice(end, next.index).includes("\n"))
      return { text: splice(text, end, 0, ","), change: "add a missing comma" };
    // With more left open, the file may have been cut short, and closing it would hide the loss.
    if (endsValue && !next && open.join("") === "{")
      return { text: `${text.trimEnd()}${lineEnding(text)}}${lineEnding(text)}`, change: "add the closing brace" };
  }
  return undefined;
}

function mendToml(text: string, line: number | undefined): Step | undefined {
  const lines = text.split("\n");
  const index = (line ?? 0) - 1;
  if (!OPEN_TOML_STRING.test(lines[index] ?? "")) return undefined;
  lines[index] = (lines[index] ?? "").replace(OPEN_TOML_STRING, "$&$1");
  return { text: lines.join("\n"), change: `close the string on line ${line}` };
}

function repairHook(text: string, repair: HookRepair): Step | undefined {
  const { findNodeAtLocation, parseTree } = jsonc();
  const tree = parseTree(text);
  const node = tree && findNodeAtLocation(tree, repair.at);
  if (!node) return undefined;
  if (repair.edit === "rename") {
    const key = node.parent?.children?.[0] ?? node;
    return { text: splice(text, key.offset, key.length, `"${repair.to}"`), change: `spell a hook event ${repair.to}` };
  }
  if (repair.edit === "add_type") {
    const gap = /^\s*/.exec(text.slice(node.offset + 1))?.[0] ?? "";
    return { text: splice(text, node.offset + 1, 0, `${gap}"type": "command",`), change: "give a hook its type" };
  }
  const handler = text.slice(node.offset, node.offset + node.length);
  return { text: splice(text, node.offset, node.length, `{ "hooks": [${handler}] }`), change: "put a hook in a group" };
}

function nextStep(text: string, file: SettingsFile, rules: HookRules | undefined): Step | undefined {
  const { data, fault } = parseSettings(text, file);
  if (fault) return file.syntax === "json" ? mendJson(text) : mendToml(text, fault.line);
  const repair = hooksIn({ ...file, data }, rules).find((hook) => hook.repair)?.repair;
  return repair && file.syntax === "json" ? repairHook(text, repair) : undefined;
}

/** Edits the text in place, so that all else in it stays as it is. No edit is offered unless the result parses. */
export function mend(
  original: string,
  file: SettingsFile,
  rules: HookRules | undefined,
): { text: string; changes: string[] } {
  let text = original;
  const changes: string[] = [];
  for (let step = nextStep(text, file, rules); step && changes.length < MAX_STEPS; step = nextStep(text, file, rules)) {
    text = step.text;
    changes.push(step.change);
  }
  return parseSettings(text, file).fault ? { text: original, changes: [] } : { text, changes };
}
