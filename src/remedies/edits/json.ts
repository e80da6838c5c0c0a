import { DoctorError } from "../../core/errors.js";
import { endOf, nodeAt, splice, withLast, without } from "../../install/settings/json-text.js";
import type { Setting } from "../fragment.js";

/** Adds settings to the text of a JSON file, and takes them out again. */

/** An object or a list that was empty, with the white space in it, or with null if it was not there at all. */
export interface Container {
  keys: string[];
  inside: string | null;
}

export interface AddedSetting extends Setting {
  /** The value that it replaced, as the file spelled it. */
  was?: string;
}

/** `containers` is given each object and list that has to be put back as it was, once it is empty again. */
export function withSetting(text: string, setting: Setting, containers: Container[]): [string, AddedSetting] {
  const { keys, value, isItem } = setting;
  const depth = keys.findLastIndex((_, at) => nodeAt(text, keys.slice(0, at + 1))) + 1;
  const [present, missing] = [keys.slice(0, depth), keys.slice(depth)];
  const node = nodeAt(text, present);
  if (node && missing.length === 0 && !isItem && !node.children) {
    const was = text.slice(node.offset, endOf(node));
    return [splice(text, node.offset, endOf(node), JSON.stringify(value)), { ...setting, was }];
  }
  const needed = missing.length > 0 ? "object" : isItem ? "array" : "single value";
  if (node?.type !== needed) throw new DoctorError(`its ${present.join(".")} is no ${needed}`);
  if (node.children?.length === 0) {
    const inside = text.slice(node.offset + 1, endOf(node) - 1);
    if (inside.trim()) throw new DoctorError("a comment stands where the setting would go");
    containers.push({ keys: present, inside });
  }
  for (let end = depth + 1; end <= keys.length - Number(!isItem); end++)
    containers.push({ keys: keys.slice(0, end), inside: null });
  const [key, ...inner] = missing;
  const leaf = isItem && key !== undefined ? [value] : value;
  const nested = inner.reduceRight((content: unknown, name) => ({ [name]: content }), leaf);
  return [withLast(text, node, nested, key), setting];
}

/** A value that the user has changed since is theirs, and stays. */
export function withoutSetting(text: string, { keys, value, isItem, was }: AddedSetting): string {
  const node = nodeAt(text, keys);
  if (isItem) {
    const index = node?.children?.findLastIndex((item) => item.value === value) ?? -1;
    return index < 0 ? text : without(text, [...keys, index]);
  }
  if (!node || node.value !== value) return text;
  return was === undefined ? without(text, keys) : splice(text, node.offset, endOf(node), was);
}

export function withContainersRestored(text: string, containers: readonly Container[]): string {
  return containers
    .toSorted((a, b) => b.keys.length - a.keys.length)
    .reduce((edited, { keys, inside }) => {
      const node = nodeAt(edited, keys);
      if (node?.children?.length !== 0) return edited;
      return inside === null ? without(edited, keys) : splice(edited, node.offset + 1, endOf(node) - 1, inside);
    }, text);
}
