import type { Danger } from "../../core/work.js";
import { fileName } from "../../util/file-name.js";
import { alternatives } from "../../util/pattern.js";
import { shortName } from "../names.js";
import { placeKeys } from "../orders/objects.js";
import { pathKey, wholePath } from "../paths.js";

/** What goes into the next commit that should not, as far as the log shows. */

const PRIVATE_NAMES = alternatives([
  /\.env(?:\.(?:local|prod\w{0,6}|staging|dev\w{0,8}))?(?:\.local)?/,
  /\.?(?:credentials|secrets?|service[-_]?account[\w-]{0,40})\.(?:json|ya?ml|toml|env)/,
  /id_(?:rsa|ed25519|ecdsa)|\.netrc|\.pgpass/,
  /[\w.-]{1,80}\.(?:p12|pfx|keystore|jks|key|tfstate)/,
]);
const PRIVATE_FILE = new RegExp(String.raw`(?:^|\/)(?:${PRIVATE_NAMES})$`, "i");
const FOR_TESTS = /(?:^|\/)(?:tests?|testdata|fixtures?|examples?|__\w{1,12}__)\//;
const CREATED = /^ create mode \d{6} (.{1,300})$/gm;
const CONFLICT =
  /^CONFLICT \([\w/]{1,20}\): Merge conflict in (\S{1,300})$|^([^\s:]{1,300}):\d{1,6}:(?: leftover conflict marker|<{7} )/gm;
const IGNORED = "ignored by one of your .gitignore files";
const OUTPUT_LENGTH = 20_000;
const MOST_FILES = 200;

export interface NextCommit {
  /** By key, the names of the files in conflict that nothing has changed since. */
  conflicts: Map<string, string>;
  /** The keys by which an order would name what `git add` was given. */
  named: string[];
  /** It will end a merge that had conflicts, whether or not the log names their files. */
  endsMerge: boolean;
  /** Git has refused to add a file, as it is ignored. */
  refused: boolean;
  /** The first thing that was added and should not be. */
  unfit?: { danger: Danger; file: string };
}

export const newNextCommit = (): NextCommit => ({
  conflicts: new Map(),
  named: [],
  endsMerge: false,
  refused: false,
  unfit: undefined,
});

const nameOf = (path: string): string => shortName(fileName(path.replace(/\/$/, "")));
const isPrivate = (path: string): boolean => PRIVATE_FILE.test(path) && !FOR_TESTS.test(path);

/** `root` is the folder from which git lists paths. */
export function noteGitOutput(next: NextCommit, output: string, root: string): void {
  const shown = output.slice(0, OUTPUT_LENGTH);
  next.endsMerge ||= shown.includes("Automatic merge failed");
  next.refused ||= shown.includes(IGNORED);
  for (const [, merged, marked] of shown.matchAll(CONFLICT)) {
    const path = merged ?? marked ?? "";
    next.conflicts.set(pathKey(wholePath(path, root)), nameOf(path));
  }
}

/** A search that shows the first line of a conflict, with its number. */
export const showsMarkers = (output: string): boolean =>
  /^(?:[^\s:]{1,300}:)?\d{1,6}:<{7} /m.test(output.slice(0, OUTPUT_LENGTH));

export function noteAdded(next: NextCommit, paths: readonly string[], isForced: boolean): void {
  next.named = [...next.named, ...paths.flatMap(placeKeys)].slice(-MOST_FILES);
  const secret = paths.find(isPrivate);
  if (secret) next.unfit = { danger: "private_file", file: nameOf(secret) };
  // Without git's refusal, the log does not show that a forced file was ignored.
  else if (isForced && next.refused && paths[0]) next.unfit ??= { danger: "ignored_file", file: nameOf(paths[0]) };
}

export const createdIn = (output: string): string[] =>
  [...output.slice(-OUTPUT_LENGTH).matchAll(CREATED)].map(([, path = ""]) => path);

/** What should not have been in a commit that made these files. */
export function unfitIn({ conflicts, unfit }: NextCommit, created: readonly string[]): NextCommit["unfit"] {
  const [secret, conflicted] = [created.find(isPrivate), [...conflicts.values()][0]];
  if (secret) return { danger: "private_file", file: nameOf(secret) };
  return unfit ?? (conflicted === undefined ? undefined : { danger: "conflict_markers", file: conflicted });
}
