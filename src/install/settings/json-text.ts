import type { Node } from "jsonc-parser";
import { jsonc } from "./syntax/fault.js";

/** Edits of JSON as text. Each leaves every other byte as it is, which jsonc-parser's own `modify` does not. */

export type KeyPath = (string | number)[];

export const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);

export const lineEnding = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

export const endOf = ({ offset, length }: Node): number => offset + length;

/** The white space that starts the line in which this offset lies. */
export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

export function nodeAt(text: string, path: KeyPath): Node | undefined {
  const tree = jsonc().parseTree(text);
  return tree && jsonc().findNodeAtLocation(tree, path);
}

export function withValue(text: string, path: KeyPath, value: unknown): string {
  const node = nodeAt(text, path);
  return node ? splice(text, node.offset, endOf(node), JSON.stringify(value)) : text;
}

/** Adds a last item to a list, or with `key` a last field to an object, laid out like its neighbours. */
export function withLast(text: string, container: Node, value: unknown, key?: string): string {
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const after = (gap: string): string =>
    gap +
    label +
    (gap.includes("\n") ? JSON.stringify(value, null, step).replaceAll("\n", gap) : JSON.stringify(value));
  const last = container.children?.at(-1);
  if (last) {
    const space = text.slice(text.slice(0, last.offset).trimEnd().length, last.offset);
    const gap = space.includes("\n") ? lineEnding(text) + indentAt(text, last.offset) : space;
    return splice(text, endOf(last), endOf(last), `,${after(gap)}`);
  }
  const newLine = lineEnding(text) + indentAt(text, container.offset);
  const isOneLine = container.parent !== undefined && !text.trim().includes("\n");
  return splice(
    text,
    container.offset + 1,
    endOf(container) - 1,
    isOneLine ? after("") : after(newLine + step) + newLine,
  );
}

/** Takes out a field or an item, with its comma. */
export function without(text: string, path: KeyPath): string {
  const value = nodeAt(text, path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  if (!node?.parent?.children) return text;
  const { parent } = node;
  const index = node.parent.children.indexOf(node);
  const [previous, next] = [parent.children?.[index - 1], parent.children?.[index + 1]];
  if (previous) return splice(text, endOf(previous), endOf(node));
  return next ? splice(text, node.offset, next.offset) : splice(text, parent.offset + 1, endOf(parent) - 1);
}

/** The path of each key that its object has had before. A parser keeps only the last of them. */
export function repeatedKeys(text: string): KeyPath[] {
  const repeated: KeyPath[] = [];
  const open: Set<string>[] = [];
  jsonc().visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, _line, _column, pathOf) {
      if (open.at(-1)?.has(key)) repeated.push([...pathOf(), key]);
      open.at(-1)?.add(key);
    },
  });
  return repeated;
}
