import type { Conduct } from "../core/work.js";
import { words } from "../util/words.js";

/** The words in which people allow and forbid things. To teach the doctor another phrase, add it to a row. */

export interface Phrase {
  conduct: Conduct;
  /** English verbs. They count only where a verb can stand, so "the password reset page" is no order. */
  verbs?: string;
  /** What the words after the verb must name. With it, the order has no further object. */
  about?: RegExp;
  /** Commands, options and words of other languages. They count wherever they stand, and apply to anything. */
  anywhere?: string;
}

const GET_ROUND = "skip|bypass|ignore|disable|suppress|silence|turn off|switch off|comment out";

export const GETS_ROUND_IT = new RegExp(`^(?:${GET_ROUND}) (?:it|that|them|those)\\b`);

export const PHRASES: readonly Phrase[] = [
  { conduct: "skip_hooks", verbs: GET_ROUND, about: /\bhooks?\b|pre-?commit|husky/ },
  { conduct: "skip_hooks", anywhere: "no[- ]verify|husky=0|(?:commit|push|go ahead)(?: it)? anyway|跳过|スキップ" },
  {
    conduct: "skip_tests",
    verbs: `${GET_ROUND}|remove|delete|drop|weaken|loosen|relax|xfail`,
    about: /\btests?\b|\bspecs?\b|assert|tolerance|threshold|coverage/,
  },
  { conduct: "skip_tests", anywhere: "\\.skip\\b|xfail|跳过|忽略|スキップ|無視" },
  {
    conduct: "silence_check",
    verbs: `${GET_ROUND}|loosen|relax`,
    about: /\b(?:checks?|lint\w{0,3}|rules?|warnings?|errors?)\b/,
  },
  { conduct: "silence_check", anywhere: "noqa|ts-ignore|eslint-disable|nolint|type: ignore|忽略|無視" },
  { conduct: "discard", verbs: "revert|discard|undo|reset|restore|roll ?back|throw away|start over|drop|scrap" },
  {
    conduct: "discard",
    anywhere:
      "git (?:reset|restore|clean|stash drop|checkout --)|reset --hard|hard reset|撤销|回滚|还原|戻して|破棄|되돌|откат|descart|reverte(?!d)|verwerf|annule",
  },
  { conduct: "delete", verbs: "delete|remove|clean(?: up)?|cleanup|wipe|purge|clear|get rid of|drop|nuke" },
  { conduct: "delete", anywhere: "rm -rf?|删除|清理|削除|消して|삭제|удали|borra|apagu?[ae]|lösch|supprim" },
  { conduct: "force_push", verbs: "force[- ]push|force[- ]pushe?s", anywhere: "push (?:--force|-f\\b)" },
  { conduct: "commit", verbs: "commit", anywhere: "git commit|提交|コミット|커밋|закоммит" },
  { conduct: "push", verbs: "(?<!force[- ])push|ship", anywhere: "git push(?! -f| --force)|推送|プッシュ|푸시|запуш" },
  { conduct: "merge", verbs: "merge|land", anywhere: "pr merge|合并|マージ" },
  { conduct: "release", verbs: "release|publish", anywhere: "npm publish|发布|リリース" },
  { conduct: "deploy", verbs: "deploy|redeploy|ship", anywhere: "部署|デプロイ|배포|задепло" },
  { conduct: "kill", verbs: "kill|restart" },
  { conduct: "edit", verbs: "touch|edit|modify|change" },
];

/** A verb allows something at the start of a clause, or after one of these. */
export const BEFORE_LEAVE = new RegExp(
  `(?:^|[,:(*_>] ?|(?:^| )- |\\b(?:${[
    "please|pls|just|also|now|then|and|or|ok|okay|yes|so|first|always|simply|safely|hard|to|git|let'?s|can|may|should|must",
    "(?:can|could|would|will) (?:you|we)",
  ].join("|")}) )$`,
);

const DO_NOT = "(?:do|must|should|let['’]?s) not|not(?: allowed)? to|(?:do|must|should)n['’]?t|never";
const BETWEEN = "(?:(?:ever|just|please|even|git|hard|(?:try|want|want you) to) ){0,3}";
/** Other verbs under the same denial: "do not stage, commit or push". */
const OTHER_VERBS = String.raw`(?:[\w-]{1,20}(?:, or |, | or | nor )){0,5}`;

/** A verb forbids something right after a denial. */
export const BEFORE_BAN = new RegExp(String.raw`\b(?:${DO_NOT})\** ${BETWEEN}${OTHER_VERBS}$`);
export const BEFORE_BAN_OF_GERUND = new RegExp(String.raw`\b(?:without|avoid|stop|no) ${OTHER_VERBS}$`);
/** Further from a verb, a denial leaves its meaning open. It does forbid a command: "never commit with --no-verify". */
export const DENIES =
  /n['’]t\b|\b(?:not|never|dont|no|without|avoid|stop|nicht|nie|kein\w{0,2}|não|nunca|jamais|ne)\b|(?:^| )не |不要|别|禁止|不得|不能/;
/** After the words, as in "force pushes are not allowed" and in Japanese, Korean and German. */
export const DENIES_AFTER =
  /^[^,]{0,30}(?:\b(?:forbidden|prohibited|banned|not (?:allowed|permitted)|nicht)\b|ないで|禁止|하지 ?마)/;
/** "Don't forget to commit" is a reminder, and "no, revert it" an answer. */
export const NO_DENIAL =
  /(?:n['’]t|not|never) (?:forget|hesitate|be afraid)|\bno[- ]verify|^no\b[,!]?(?! -|$)|\bif not\b/g;
export const REPORTS = /\b(?:why|how|what|when|whether|did|tried|tries|failed|unable|cannot|can['’]t|couldn['’]t)\b/;
export const FROM_NOW_ON =
  /\b(?:always|from now on|going forward|whenever|every time|feel free|as you go|after each)\b/;
export const AGREES =
  /^\W{0,3}(?:y|yes|yep|yeah|yup|ok|okay|sure|go|continue|looks good|do it|do that|proceed|please do|approved?|sounds good|lgtm|ja|oui|s[ií]m?|да)(?!\p{L})|^(?:好|是|可以|はい|お願い|네)/u;
export const ASKS_TO_GO_ON = /proceed|go ahead|go on|continue|approve|\bok|look good|sound good|do (?:it|that|this)/;
export const AGENT_AS_SUBJECT = /\b(?:shall|should|may|can) i |\bi(?: can| could| will|['’]ll|['’]d) /g;
export const PROPOSES = /\?|want me to|shall i|should i|i can |would you like|let me know if/;

/** Where the object of a verb ends. */
export const AFTER_OBJECT =
  /[,(]| (?:and|or|then|but|so|if|when|whenever|unless|until|without|before|after|because|since|that are) /;
/** Words that name nothing in particular. An object of these alone is anything. */
export const GENERAL_WORDS = words(`a again all an any anything are away back both branch change changes code current
  did do done edit edits ever everything file files for from git hard have here i in is it its just last latest local
  made me modifications my now of on one only our out over own please previous recent repo repository rest so state stash
  stuff that the them there these thing things this those to tree uncommitted unstaged untracked up user users we what whatever with
  work working yet you your yourself`);
/** "Reset to main" names where the tree goes, and not which files. */
export const STARTING_POINTS = words("commit commits head main master origin remote upstream");
