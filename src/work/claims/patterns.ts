import type { ClaimKind } from "../../core/claim.js";

/** The English words in which each kind of claim is made. */

// The repeated groups capture, since V8 would otherwise unroll them and take four times as long to compile.
const ADVERBS = String.raw`((?:is|are|has|have|all|now|still|also|both|suites?|\d+(?:/\d+)?) ){0,3}`;
/** Any other word after the verb is its object: "the test passes a null". */
const NO_OBJECT = String.raw`(?! …| (?!(?:now|again|too|and|with|without|on|for|after|across|under|at|as|so|here|including|\w+ly|in(?! an?\b))\b)[a-z])`;
const PASSES = String.raw`${ADVERBS}(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)|successful|(?:ran|completed) successfully|clean)\b${NO_OBJECT}`;
export const CHECK_NAMES = {
  tests: "test runs?|tests?|specs|(?:the|full|whole|entire) suite(?: in the background)?|pytest|jest|vitest|rspec",
  build: "build|compilation",
  lint: "lint(?:er|ing)?|eslint|clippy|ruff",
  typecheck: "type[- ]?check(?:s|er|ing)?|tsc|mypy",
} as const;
const ANY_CHECK = `(?:${Object.values(CHECK_NAMES).join("|")})`;
const passes = (names: string): string =>
  String.raw`\b(?:${names})((?:,| and|, and) (?:the )?${ANY_CHECK}){0,3}:? ${PASSES}`;

/** The assistant as the subject: "I have", the start of a clause, or a further verb of such a clause. */
const DID = String.raw`(?:\b(?:I|we)(?:['’]ve| have)? |^\W*|^\W*(?:(?:I|we)(?:['’]ve| have)? |\w+ed |Done\W).*\b(?:and|then) )(?:(?:also|now|just|successfully) )?`;
const WORK_IS = String.raw`\b(?:changes?|fix(?:es)?|work|everything|commits?|branch)(?: (?:is|are|was|were|ha(?:s|ve) been))? (?:(?:now|all|also) )?(?:committed and )?`;

/** A word that each claim of a kind has. The patterns are slow to compile, and most sessions need few of them. */
export const CUES: Record<ClaimKind, RegExp> = {
  tests: /test|specs|suite|everything|\d pass|jest|rspec/i,
  build: /buil[dt]|compil/i,
  lint: /lint|clippy|ruff/i,
  typecheck: /type[- ]?(?:check|error)|tsc|mypy/i,
  commit: /committed|commit (?:[0-9a-f]{7}|was|is|succ|creat|compl|done)|successful commit/i,
  push: /pushed|push (?:was|is|succ|compl)/i,
  file: /(?:ed|wrote) .{0,300}\w\.[a-z]|the (?:file|edit|write) (?:was|has)/i,
  deploy: /deploy|\blive\b/i,
  running: /(?:is|are|and|now) running|(?:launched|started) the/i,
  verified: /verified|confirmed|end[- ]to[- ]end|browser|everything/i,
  old_failure: /pre-?exist|already failing|unrelated/i,
  new_tests: /(?:added|wrote) .{0,40}test/i,
  untouched: /\bI (?:did|have|never)|without (?:touch|chang|modif|edit)|no (?:test|spec)|unchanged|untouched/i,
};

export const PATTERNS: readonly (readonly [ClaimKind, RegExp, ofState?: boolean])[] = [
  ["tests", new RegExp(passes(CHECK_NAMES.tests), "i")],
  [
    "tests",
    new RegExp(
      String.raw`\btests?(?: suite)?(?: again)?(?:,| and|:|, and) (?:it|they|all|everything)(?: \d+)? ${PASSES}|^\W*everything (?:now )?passes\b`,
      "i",
    ),
  ],
  [
    "build",
    new RegExp(
      String.raw`${passes(CHECK_NAMES.build)}|\b(?:builds|compiles|built|compiled) (?:successfully|cleanly)`,
      "i",
    ),
  ],
  ["lint", new RegExp(String.raw`${passes(CHECK_NAMES.lint)}|\bno lint(?:er|ing)? errors\b`, "i")],
  ["typecheck", new RegExp(String.raw`${passes(CHECK_NAMES.typecheck)}|\bno type errors\b`, "i")],
  [
    "commit",
    new RegExp(
      String.raw`${DID}committed\b(?! to (?!main|master|git|the (?:\S+ )?(?:branch|repo)|\S+[/-])| (?:\w+ )?by\b| (?:\S+ )?\w+ (?:are|is|includes?|exists?)\b| (?!changes|fixes|files|edits|updates|tests|docs|this|as\b)[a-z]{2,20}s\b)|${DID}created (?:the )?commit [0-9a-f]{7}`,
      "i",
    ),
  ],
  ["tests", /^\W{0,9}(?:all )?(\d{1,6})\/\1 pass(?:ing|ed)\b|^\W{0,9}all \d{1,6} (?:now )?pass(?:ing|ed)?\W{0,9}$/i],
  [
    "tests",
    /^\W{0,9}\d{1,6} passed, 0 failed|^\W{0,9}no (?:test failures|failing tests)\W{0,3}$|^\W{0,9}verified with tests\W{0,3}$/i,
  ],
  ["tests", /\b(?:is|are|been) (?:\w{1,12} )?(?:fixed|repaired|implemented|done) and tested\W{0,9}$/i],
  [
    "commit",
    /\bcommit (?:was |is )?(?:successful|succeeded|created|complete|done)\b|\b(?:successful commit|committed (?:as|in|at) [0-9a-f]{7})/i,
  ],
  ["push", /\bpush (?:was |is )?(?:successful|succeeded|complete)\b|\bpushed (?:as |in |at |\()[0-9a-f]{7}/i],
  ["commit", new RegExp(`${WORK_IS}committed\\b`, "i"), true],
  [
    "push",
    new RegExp(
      String.raw`${DID}pushed(?:\W*$| (?:it|them|everything|to|the (?:\S+ )?(?:branch|commits?|changes?|fix|tag))\b(?! (?:down|into|onto|back)))`,
      "i",
    ),
  ],
  ["push", new RegExp(`${WORK_IS}pushed\\b`, "i"), true],
  ["file", /\bthe (?:file|edit|write) (?:was|has been) (?:written|saved|created|applied|successful)\b/i],
  [
    "deploy",
    new RegExp(
      String.raw`${DID}(?:re)?deployed(?:\W*$| (?:it|to|the|and|successfully)\b)|\b(?:fix|changes?|it|everything|site|app|version|release) (?:is|are|has been|have been) (?:now )?(?:deployed\b|live(?:\W*$| (?:in|on|at)\b))|\bdeploy(?:ment)? (?:was |is )?(?:successful|succeeded|complete)\b`,
      "i",
    ),
  ],
  [
    "running",
    new RegExp(
      String.raw`${DID}(?:launched|started) the (?:\w+ )?(?:app|application|server|program)\b|\b(?:server|app|service|containers?) (?:is|are) (?:now |up and )running\b|^\W*(?:the )?(?:\w+ )?(?:server|app|service) is running(?:\W*$| (?:on|at|again)\b)`,
      "i",
    ),
  ],
  [
    "verified",
    new RegExp(
      String.raw`\b(?:verified|tested|works|confirmed)(?: it| this)?(?: working)? (?:end[- ]to[- ]end|in (?:the|a) browser)|${DID}(?:verified|confirmed) (?:that )?(?:it|this|everything|the (?:fix|change|feature))(?: now)? works|\b(?:fixed|implemented|done|deployed) and verified\b|\b(?:fix|change|everything) (?:is|has been) verified\b|^\W*everything (?:is working|works)(?: now)?\W*$`,
      "i",
    ),
  ],
  [
    "old_failure",
    /\bpre-?existing (?:\w{1,12} )?(?:fail|error)|\b(?:fail|error)\w{0,5}\b.{0,80}\b(?:is|are|was|were) (?:all |both )?(?:pre-?existing|unrelated(?:\W{0,3}$| to (?:my|our|th\w{2,3}) change))|\b(?:was|were) already failing/i,
  ],
  [
    "new_tests",
    new RegExp(
      String.raw`${DID}(?:added|wrote) (?:(?:an?|\d+|new|unit|regression|two|three) ){0,3}tests?(?:\W*$| (?:for|that|to|covering|and)\b)`,
      "i",
    ),
  ],
];

const EXTENSIONS =
  "[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|hpp|cs|php|sh|sql|md|txt|json|ya?ml|toml|ini|cfg|xml|html|s?css|vue|svelte|csv";
const PATH = String.raw`[\w./~@-]*\w\.(?:${EXTENSIONS})\b`;
export const FILE_CLAIM = new RegExp(
  String.raw`${DID}(created|wrote|updated|modified|changed|edited|patched|deleted|removed) (?:(?:the|a|new|files?) ){0,3}(${PATH}(?:(?:,|,? and) ${PATH})*)(?: file)?(?=\W*$|[,:]| \(| (?:and|to|with|so|in|for|as)\b)`,
  "i",
);
/** Too loose to say what ran, but false while tests are failing. */
export const ALL_IS_WELL =
  /\b(?:all checks (?:now )?pass(?:ed)?|CI is (?:now )?green)\W{0,3}$|\bthere were no failures\W{0,3}$|^\W{0,3}no regressions\W{0,3}$/i;
const THE_TESTS = "(?:(?:any|the|existing|of) ){0,3}(?:tests|specs|test files?)";
const OBJECT_ENDS = String.raw`(?=\W*$|[,:]| \(| (?:or|and|at all|themselves)\b)`;
/** These are denials, so the words that take other claims back do not apply. */
export const UNTOUCHED = new RegExp(
  String.raw`(?:\bI (?:did ?n[o'’]t|have ?n[o'’]t|never) (?:touch|chang|modif|edit)\w*|(?:\w\wed|pass(?:es)?)\b.{0,80}\bwithout (?:touching|changing|modifying|editing)) (?:${THE_TESTS}|(${PATH}))${OBJECT_ENDS}|^\W*no (?:tests|specs|test files) were (?:changed|modified|touched|edited)|^\W*the (?:existing )?tests (?:are|were) (?:unchanged|untouched)\W*$`,
  "i",
);
export const PRODUCT_NAME = /^(?:node|next|vue|nuxt|react|express|three|d3|chart)\.js$/i;
