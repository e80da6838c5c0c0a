import { isObject, own } from "../../core/json.js";
import { wordList } from "../../util/words.js";

/**
 * Says what is wrong with a value, by its key and never by its content. Unknown keys pass, since a newer agent may
 * know them. A schema library would do, but loading one would slow every diagnosis.
 */
export type Shape = (value: unknown, key: string) => string[];

const inside = (key: string, name: string): string => (key ? `${key}.${name}` : name);

export function satisfying(expected: string, test: (value: unknown) => boolean): Shape {
  return (value, key) => (test(value) ? [] : [`${key} must be ${expected}`]);
}

export const text = satisfying("a string", (value) => typeof value === "string");
export const flag = satisfying("true or false, without quotes", (value) => typeof value === "boolean");
export const number = satisfying("a number", (value) => typeof value === "number" || typeof value === "bigint");

export function wholeNumber(least: number): Shape {
  const isWhole = (value: unknown): boolean => typeof value === "bigint" || Number.isInteger(value);
  return satisfying(`a whole number of at least ${least}`, (value) => isWhole(value) && Number(value) >= least);
}

export function oneOf(list: string): Shape {
  const choices: unknown[] = wordList(list);
  return satisfying(`${choices.length > 1 ? "one of " : ""}${choices.join(", ")}`, (value) => choices.includes(value));
}

export function listOf(item?: Shape): Shape {
  return (value, key) =>
    Array.isArray(value)
      ? value.flatMap((entry, index) => item?.(entry, `${key}[${index}]`) ?? [])
      : [`${key} must be a list`];
}

/** Named keys, of which those in `required` must be there. */
export function table(fields: Readonly<Record<string, Shape>> = {}, required: readonly string[] = []): Shape {
  return (value, key) => {
    if (!isObject(value) || value instanceof Date) return [`${key} must hold keys and values`];
    return [
      ...required.flatMap((name) => (Object.hasOwn(value, name) ? [] : `${inside(key, name)} is missing`)),
      ...Object.entries(value).flatMap(([name, entry]) => own(fields, name)?.(entry, inside(key, name)) ?? []),
    ];
  };
}

/** Keys of the user's choice, whose values have one shape. */
export function tableOf(item: Shape): Shape {
  return (value, key) =>
    isObject(value)
      ? Object.entries(value).flatMap(([name, entry]) => item(entry, inside(key, name)))
      : table()(value, key);
}

/** A table whose `type` says which shape it has. */
export function byType(shapes: Readonly<Record<string, Shape>>): Shape {
  const typed = table({ type: oneOf(Object.keys(shapes).join(" ")) }, ["type"]);
  return (value, key) => ((isObject(value) && own(shapes, String(value.type))) || typed)(value, key);
}

/** It passes if any shape does, and otherwise has the faults of the first. */
export function either(first: Shape, ...others: Shape[]): Shape {
  return (value, key) => (others.some((shape) => shape(value, key).length === 0) ? [] : first(value, key));
}

/** The fields of a table that share one shape. */
export function each(names: string, shape: Shape): Record<string, Shape> {
  return Object.fromEntries(wordList(names).map((name) => [name, shape]));
}

export const texts = listOf(text);
