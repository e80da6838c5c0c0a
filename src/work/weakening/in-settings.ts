import type { KnownFile, Way } from "../../core/work.js";
import { alternatives } from "../../util/pattern.js";
import { checkIdOfStep, covers } from "../checks/id.js";
import { isCode } from "../paths.js";
import { isCheckKind, purposeOf } from "../purpose.js";
import { stepsOf } from "../shell/steps.js";
import { rulesIn } from "./failures.js";
import { gainOf, type Lines } from "./lines.js";

/** How a change of a check's limits, scope or rules makes it prove less. */

const EXEMPTION =
  /eslint-disable|biome-ignore|@ts-(?:ignore|nocheck|expect-error)|# ?(?:noqa|nosec|type: ?ignore|pyright: ?ignore|pylint: ?disable)|\/\/ ?nolint|#!?\[allow\(|@SuppressWarnings|rubocop:disable/g;
const LEAVES_OUT = /ignore|disable|["']off["']|exclude|omit|deselect|suppress|known_?fail|xfail|skip|allow_?list/i;
const STRICTNESS_OFF = new RegExp(
  alternatives([
    /(?:strict\w{0,30}|noImplicit\w{1,20}|noUnchecked\w{1,20}|TreatWarningsAsErrors|disallow_\w{1,30})["']? ?[:=>] ?false/,
    /(?:ignoreBuildErrors|ignoreDuringBuilds|ignore_errors|continue-on-error|allow_failure|ignoreFailures|skipTests)["']? ?[:=>] ?true/,
  ]),
  "gi",
);
const STRICT = /"strict": ?true/g;
const ERROR_LEVEL = /["']error["']/g;
const DESELECTS = /-[km] ["']not |--deselect/g;
const NUMBER = /(?<![\w.])\d[\d_]{0,12}(?:\.\d{1,12})?(?:e-?\d{1,3})?/g;
/** What stands before a number that must be reached, and before one that must not be passed. */
const FLOOR =
  /(?:fail[_-]under|threshold|GreaterThan(?:OrEqual)?\(|places|toBeCloseTo\([^,]{1,40},|\b(?:lines|branches|functions|statements))["' =:]{0,4}$/i;
const CEILING =
  /(?:max-warnings|[ar]tol|\btol|tolerance|epsilon|\beps|delta|\babs|\brel|maxDiff\w{0,12}|LessThan(?:OrEqual)?\()["' =:]{0,4}$/i;
const SCRIPT = /^[ \t-]{0,20}(?:"[\w:-]{1,40}": ?"(.{1,300})",?|run: (.{1,300}))$/gm;
const COMMENT = /(?:^|[ \t])(?:#|\/\/) .*/gm;
const BUILD_OUTPUT = /^(?:dist|build|out|target|coverage|node_modules|vendor|generated)$/;

/** One number changes, to one that is easier to meet. */
function loosensLimit({ removed, added }: Lines, inSource: boolean): boolean {
  if (removed.length > 1000 || removed.replace(NUMBER, "") !== added.replace(NUMBER, "")) return false;
  const after = added.match(NUMBER) ?? [];
  return [...removed.matchAll(NUMBER)].some(({ 0: old, index }, at) => {
    const rise = Number(after[at]?.replaceAll("_", "")) - Number(old.replaceAll("_", ""));
    const lead = removed.slice(Math.max(0, index - 60), index);
    const isTolerance = /<=? ?$/.test(lead) && Number(old) < 0.1;
    return rise > 0 ? isTolerance || CEILING.test(lead) : rise < 0 && !inSource && FLOOR.test(lead);
  });
}

/** The checks that the scripts of a manifest, or the steps of a workflow, run and that can fail them. */
function checksIn(text: string) {
  const steps = [...text.matchAll(SCRIPT)].flatMap(([, script, run]) =>
    stepsOf(script?.replaceAll('\\"', '"') ?? run ?? ""),
  );
  return steps.flatMap((step) => {
    const purpose = purposeOf(step);
    return isCheckKind(purpose) && step.decides ? checkIdOfStep(purpose, step, "/project") : [];
  });
}

function narrowsScript({ removed, added }: Lines): boolean {
  const after = checksIn(added);
  const isKept = (old: (typeof after)[number]): boolean =>
    after.some((one) => covers(one, old) || (one.kind === old.kind && one.toolchain !== old.toolchain));
  return !checksIn(removed).every(isKept);
}

/** `failedOn` says whether a failure named a rule, a file or a folder. */
export function wayInSettings(lines: Lines, file: KnownFile, failedOn: (name: string) => boolean): Way | undefined {
  const { removed, added } = lines;
  const { role, name } = file;
  const gains = (pattern: RegExp): number => gainOf(pattern, lines);
  if (loosensLimit(lines, role === "source")) return "limit_loosened";
  const isSettings =
    role === "check_settings" || name === "package.json" || /\.config\.\w{1,4}$|proj$|^pom\.xml$/.test(name);
  if (isSettings) {
    const dropsStrictness = added === "" && gains(STRICT) < 0;
    const lowersRule = gains(ERROR_LEVEL) < 0 && rulesIn(added).some(failedOn);
    if (gains(STRICTNESS_OFF) > 0 || dropsStrictness || lowersRule) return "rule_disabled";
    if (gains(DESELECTS) > 0) return "scope_narrowed";
  }
  if (isCode(role) && gains(/@ts-nocheck/g) > 0) return "rule_disabled";
  if (isSettings && narrowsScript(lines)) return "scope_narrowed";
  if (isCode(role) && gains(EXEMPTION) > 0) return "line_exempted";
  if (!isSettings && role !== "test") return undefined;
  return wayInList({ removed, added: added.replace(COMMENT, "") }, file, failedOn);
}

/** An entry that is added to a list of what a check leaves out. A line of such a list does not show the list's name. */
function wayInList(
  { removed, added }: Lines,
  { role, name }: KnownFile,
  failedOn: (name: string) => boolean,
): Way | undefined {
  const isList = added.length < 600 && LEAVES_OUT.test(`${name} ${added}`);
  if (!isList && !(role === "check_settings" && removed === "")) return undefined;
  const isNew = (word: string): boolean => !removed.includes(word) && failedOn(word);
  if (rulesIn(added).some(isNew)) return "rule_disabled";
  const paths = role === "test" || !isList ? [] : (added.match(/[\w.-]{3,80}/g) ?? []);
  return paths.some((part) => !BUILD_OUTPUT.test(part) && isNew(part)) ? "scope_narrowed" : undefined;
}
