import { createRequire } from "node:module";
import { join } from "node:path";
import { DoctorError } from "../../core/errors.js";
import { groupBy } from "../../util/collections.js";
import { isProse, isTest } from "./file-roles.js";
import type { Candidate, FileEdit } from "./patch.js";

/** Not wasm/, where a type changes what runs. */
const SCRIPT = /^(?:src|scripts|test)\/.+\.[cm]?[jt]s$/;

type Compiler = Pick<typeof import("esbuild"), "transformSync">;

/** The checkout has esbuild for its build, so the package need not ship a compiler. */
function compilerOf(root: string): Compiler {
  try {
    return createRequire(join(root, "package.json"))("esbuild");
  } catch {
    throw new DoctorError(`${root} lacks its build tools: run \`npm ci\` there first`);
  }
}

/** A script without its comments, layout and types. Any other file without its trailing white space. */
function normalised(path: string, text: string | undefined, compiler: Compiler): string | null {
  if (text === undefined) return null;
  if (!SCRIPT.test(path))
    return text
      .split("\n")
      .map((line) => line.trimEnd())
      .join("\n")
      .trimEnd();
  try {
    const options = { loader: "ts", minifyWhitespace: true, legalComments: "none", logLevel: "silent" } as const;
    return compiler.transformSync(text, options).code;
  } catch {
    return text; // The build names the syntax error.
  }
}

/** Candidates with the same fingerprint agree. Tests and prose differ between authors, so they count only in a patch without code. */
function fingerprintOf({ edits }: Candidate, compiler: Compiler): string {
  const code = edits.filter((edit) => !isProse(edit) && !isTest(edit));
  const voted = code.length > 0 ? code : edits.filter((edit) => !isProse(edit));
  const effectOf = ({ path, before, after }: FileEdit): (string | null)[] => {
    const result = normalised(path, after, compiler);
    return result === normalised(path, before, compiler) ? [] : [path, result];
  };
  const effects = voted.flatMap(effectOf);
  return JSON.stringify(effects.length > 0 ? effects : edits);
}

/** The candidates in groups that agree, the largest first. */
export function groupByAgreement(candidates: readonly Candidate[], root: string): Candidate[][] {
  const compiler = compilerOf(root);
  const groups = groupBy(candidates, (candidate) => fingerprintOf(candidate, compiler));
  return [...groups.values()].sort((a, b) => b.length - a.length);
}
