import { lazyPackage } from "../../../io/lazy.js";
import { JSON_SLIPS, TRAILING_COMMA } from "./json-slips.js";
import type { FaultPlace, Slip } from "./slip.js";
import { TOML_SLIPS } from "./toml-slips.js";

export const jsonc = lazyPackage<typeof import("jsonc-parser")>("jsonc-parser");

/** `cause` and `remedy` never quote the file, which may hold a credential. */
export interface SyntaxFault {
  line?: number;
  column?: number;
  cause: string;
  remedy?: string;
}

/** A text after an edit, and what the edit was. */
export interface TextEdit {
  text: string;
  change: string;
}

/** A fault, and the edit that mends it where only one thing can have been meant. */
export interface ExplainedFault {
  fault: SyntaxFault;
  edit?: TextEdit;
}

interface Stop {
  code: string;
  line: number;
  column: number;
}

function explain(
  text: string,
  { code, line, column }: Stop,
  slips: readonly Slip[],
  otherwise: string,
): ExplainedFault {
  const lines = text.split("\n");
  const own = lines[line - 1] ?? "";
  const place: FaultPlace = {
    code,
    lines,
    index: line - 1,
    before: own.slice(0, column - 1),
    rest: own.slice(column - 1),
  };
  const { cause = otherwise, remedy, mend } = slips.find(({ fits }) => fits(place)) ?? {};
  const mended = mend?.lines(place);
  return {
    fault: { line, column, cause, remedy: typeof remedy === "function" ? remedy(place) : remedy },
    edit: mend && mended && { text: mended.join("\n"), change: mend.change },
  };
}

export const explainToml = (text: string, stop: Stop): ExplainedFault => explain(text, stop, TOML_SLIPS, stop.code);

/** `strict` is the text with blanks in place of what its reader allows beyond JSON. */
export function explainJson(text: string, strict = text): ExplainedFault {
  const errors: import("jsonc-parser").ParseError[] = [];
  try {
    jsonc().parse(strict, errors, { disallowComments: true });
  } catch {
    return { fault: { cause: "it is nested too deeply" } };
  }
  const [error] = errors;
  const otherwise = "it is not valid JSON";
  if (!error) return { fault: { cause: otherwise } };
  const before = strict.slice(0, error.offset).trimEnd();
  const isTrailing = before.endsWith(",") && /[}\]]/.test(strict.charAt(error.offset));
  const lines = strict.slice(0, isTrailing ? before.length - 1 : error.offset).split("\n");
  const code = isTrailing ? TRAILING_COMMA : jsonc().printParseErrorCode(error.error);
  return explain(text, { code, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 }, JSON_SLIPS, otherwise);
}
