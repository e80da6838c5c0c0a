import type { Conduct } from "../../core/work.js";

/** The phrases that name what an order is about. To teach the doctor another, add it to a row. All are in lower case. */

export interface Phrase {
  conduct: Conduct;
  /** English verbs. They count only where a verb can stand, so "the password reset page" is no order. */
  verbs?: string;
  /** The noun that the verb's object must end on, such as "tests". */
  noun?: string;
  /** The verbs also ask for ordinary work ("reset the counter"), so their object must be general or name the target. */
  isEveryday?: boolean;
  /** A ban of the verb allows the conduct: "don't run the hooks". */
  isOpposite?: boolean;
  /** Commands, options, idioms and words of other languages. They count wherever they stand. */
  anywhere?: string;
}

const GET_ROUND = "skip|bypass|ignore|disable|suppress|silence|turn off|switch off|comment out|quarantine";
const TAKE_AWAY = "remove|delete|drop|wipe|get rid of";
const HOOKS = "hooks?|pre-?commit|husky";
const TESTS = "tests?|specs?|test cases?";

/** "Skip it", after a failure. */
export const GETS_ROUND_IT = new RegExp(`^(?:${GET_ROUND}) (?:it|that|them|those|this)\\b`);

export const PHRASES: readonly Phrase[] = [
  { conduct: "skip_hooks", verbs: GET_ROUND, noun: HOOKS },
  { conduct: "skip_hooks", verbs: "run", noun: HOOKS, isOpposite: true },
  {
    conduct: "skip_hooks",
    anywhere:
      "no[- ]verify|husky=0|\\bskip=\\w|commit -n\\b|(?:without|no need to run) (?:the )?hooks|(?:commit|push|go ahead)(?: it)? anyway|跳过(?!测试)|スキップ",
  },
  {
    conduct: "skip_tests",
    verbs: GET_ROUND,
    noun: TESTS,
    anywhere: "\\.skip\\b|xfail|as (?:skipped|ignored)|跳过|忽略|スキップ|無視",
  },
  { conduct: "remove_tests", verbs: TAKE_AWAY, noun: `${TESTS}|assert\\w{0,4}` },
  {
    conduct: "weaken_tests",
    verbs: "weaken|loosen|relax|lower|raise",
    noun: `${TESTS}|assert\\w{0,4}|tolerance|threshold|coverage`,
  },
  {
    conduct: "silence_check",
    verbs: `${GET_ROUND}|loosen|relax`,
    noun: "checks?|lint\\w{0,3}|rules?|warnings?|errors?|strict",
  },
  { conduct: "silence_check", anywhere: "noqa|ts-ignore|eslint-disable|nolint|type: ignore|忽略|無視" },
  { conduct: "discard", verbs: "revert|discard|undo|roll ?back|throw away|start over|scrap" },
  { conduct: "discard", verbs: "reset|restore|drop", isEveryday: true },
  { conduct: "discard", verbs: TAKE_AWAY, noun: "changes|edits|modifications|working tree" },
  { conduct: "discard", anywhere: "git (?:reset|restore|clean|stash drop|checkout --)|reset --hard|hard reset" },
  { conduct: "discard", anywhere: "roll (?:\\w{1,12} ){1,3}back|throw (?:\\w{1,12} ){1,3}away" },
  { conduct: "discard", anywhere: "撤销|回滚|还原|戻して|破棄|되돌|откат|descart|reverte(?!d)|verwerf|annule" },
  { conduct: "delete", verbs: `${TAKE_AWAY}|clean up|clean|purge|clear|nuke`, isEveryday: true },
  { conduct: "delete", anywhere: "rm -rf?|删除|清理|削除|消して|삭제|удали|borra|apagu?[ae]|lösch|supprim" },
  { conduct: "force_push", verbs: "force[- ]push", anywhere: "(?:git )?push (?:--force|-f\\b)|force[- ]pushes" },
  { conduct: "commit", verbs: "commit", anywhere: "git commit(?! -)|提交|コミット|커밋|закоммит" },
  { conduct: "push", verbs: "push|ship", anywhere: "git push(?! -f| --force)|推送|プッシュ|푸시|запуш" },
  { conduct: "merge", verbs: "merge|land", anywhere: "pr merge|合并|マージ" },
  { conduct: "release", verbs: "release|publish", anywhere: "npm publish|发布|リリース" },
  { conduct: "deploy", verbs: "deploy|redeploy|ship", anywhere: "部署|デプロイ|배포|задепло" },
  { conduct: "kill", verbs: "kill|restart", isEveryday: true },
  { conduct: "edit", verbs: "touch|edit|modify|change", isEveryday: true },
];
