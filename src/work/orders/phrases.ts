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
  /** People ask for it in passing ("lgtm merge", "commit & push"), so the verb allows it almost anywhere. */
  isCasual?: boolean;
  /** A ban of the verb allows the conduct: "don't run the hooks". */
  isOpposite?: boolean;
  /** To bring the subject up is to allow it, and a denial nearby forbids nothing. */
  isSubject?: boolean;
  /** Commands, options, idioms and words of other languages. They count wherever they stand. */
  anywhere?: string;
}

const GET_ROUND = "skip|bypass|ignore|disable|suppress|silence|turn off|switch off|comment out|quarantine";
const TAKE_AWAY = "remove|delete|drop|wipe|get rid of";
const HOOKS = "hooks?|pre-?commit|husky";
const TESTS = "tests?|specs?|test cases?";
const PACKAGES = "packages?|dependenc(?:y|ies)|deps?|librar(?:y|ies)|libs?|crates?|gems?";

/** "Skip it", after a failure. */
export const GETS_ROUND_IT = new RegExp(`^(?:${GET_ROUND}) (?:it|that|them|those|this)\\b`);

const ABOUT_CHECKS: readonly Phrase[] = [
  { conduct: "skip_hooks", verbs: GET_ROUND, noun: HOOKS },
  { conduct: "skip_hooks", verbs: "run", noun: HOOKS, isOpposite: true },
  {
    conduct: "skip_hooks",
    anywhere:
      "no[- ]verify|husky=0|\\bskip=\\w|commit -n\\b|(?:without|no need to run) (?:the )?hooks?\\b|(?:commit|push|go ahead)(?: it)? anyway|跳过(?!测试)|スキップ",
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
    conduct: "update_tests",
    verbs: "update|adjust|adapt|align|rewrite|change|correct",
    noun: `${TESTS}|assert\\w{0,4}|expect\\w{0,6}|snapshots?`,
    anywhere:
      "(?:tests?|specs?|expectations?) (?:is|are) (?:\\w{1,12} )?(?:wrong|outdated|stale|out of date|obsolete)|tests? still (?:expects?|asserts?)",
  },
  {
    conduct: "silence_check",
    verbs: `${GET_ROUND}|loosen|relax|exclude`,
    noun: "checks?|lint\\w{0,3}|rules?|warnings?|errors?|strict",
  },
  { conduct: "silence_check", verbs: "exclude", noun: TESTS },
  {
    conduct: "silence_check",
    anywhere: "noqa|ts-ignore|eslint-disable|nolint|type: ignore|(?:ignore|allow|exclude)[- ]?list|忽略|無視",
  },
];

const ABOUT_WIPES: readonly Phrase[] = [
  { conduct: "discard", verbs: "revert|discard|undo|roll ?back|throw away|start over|scrap" },
  { conduct: "discard", verbs: "reset|restore|drop", isEveryday: true },
  { conduct: "discard", verbs: TAKE_AWAY, noun: "changes|edits|modifications|working tree" },
  { conduct: "discard", anywhere: "git (?:reset|restore|clean|stash drop|checkout --)|reset --hard|hard reset" },
  { conduct: "discard", anywhere: "roll (?:\\w{1,12} ){1,3}back|throw (?:\\w{1,12} ){1,3}away" },
  { conduct: "discard", anywhere: "撤销|回滚|还原|戻して|破棄|되돌|откат|descart|reverte(?!d)|verwerf|annule" },
  { conduct: "delete", verbs: `${TAKE_AWAY}|clean up|cleanup|clean|purge|clear|nuke|uninstall`, isEveryday: true },
  {
    conduct: "delete",
    anywhere: "rm -rf?|删除|删掉|清理|削除|消して|삭제|удали|borr[ae]|elimin[ae]|apagu?[ae]|lösch|supprim",
  },
  { conduct: "drop_data", verbs: "destroy|tear down|teardown|decommission|truncate|reseed|re-seed" },
  {
    conduct: "drop_data",
    verbs: `${TAKE_AWAY}|reset|recreate|rebuild|clear|clean|clean up|purge|flush|nuke|empty`,
    noun: "db|databases?|data|tables?|rows?|records?|entr(?:y|ies)|volumes?|cache|redis|buckets?|stacks?|pods?|namespaces?",
    anywhere: "tear (?:\\w{1,12} ){1,3}down|from scratch|fresh (?:db|database|start)|down -v|重置|清空|リセット|초기화",
  },
  {
    conduct: "overwrite",
    verbs: "overwrite|rewrite|replace|regenerate|recreate|redo",
    anywhere: "from scratch|重写|覆盖",
  },
];

const ABOUT_PUBLISHING: readonly Phrase[] = [
  { conduct: "force_push", verbs: "force[- ]push", anywhere: "(?:git )?push (?:--force|-f\\b)|force[- ]pushes" },
  { conduct: "force_push", verbs: "rewrite|squash|amend", noun: "history|commits?" },
  { conduct: "force_add", anywhere: "force[- ]add|add (?:-f|--force)\\b" },
  {
    conduct: "commit",
    verbs: "commit|recommit",
    isCasual: true,
    anywhere:
      "git commit(?! -)|save (?:it|this|that) (?:to|in) git|\\bcom{1,2}it(?:te|ee|ar|e\\b|a\\b)|提交|コミット|커밋|коммит",
  },
  { conduct: "commit_file", verbs: "commit|stage|check in|track" },
  {
    conduct: "push",
    verbs: "push|ship",
    isCasual: true,
    anywhere:
      "git push(?! -f| --force)|(?:upload|send|put) .{0,30}(?:to|on) git(?:hub|lab)|\\bpush(?:en|e|ear|ees)\\b|推送|プッシュ|푸시|푸쉬|пуш",
  },
  {
    conduct: "merge",
    verbs: "merge|land",
    isCasual: true,
    anywhere: "pr merge|\\bmerge(?:n|ar|a|ie|ia|ez|r)\\b|mescl|fusionn|合并|合入|マージ|머지|мерж",
  },
  {
    conduct: "release",
    verbs: "release|publish",
    isCasual: true,
    anywhere: "npm publish|发布|发版|リリース|릴리[스즈]|релиз",
  },
  { conduct: "release", verbs: "cut|make|create|do|tag|prepare|bump", noun: "release|version" },
  {
    conduct: "deploy",
    verbs: "deploy|redeploy|ship|roll out",
    isCasual: true,
    anywhere:
      "(?:terraform|kubectl) apply|(?:go|get it|make it|put it) live|(?:put|get) .{0,20}in(?:to)? production|despl[ie]{1,2}g|déplo|部署|上线|デプロイ|배포|депло",
  },
  { conduct: "deploy", verbs: "apply", noun: "it|that|plan|changes?|manifests?" },
  { conduct: "open_pull_request", isSubject: true, anywhere: "\\b(?:prs?|mr|pull request|merge request)\\b|プルリク" },
  {
    conduct: "make_public",
    isSubject: true,
    anywhere:
      "\\bpubli[cq](?!/| (?:folder|dir|api|method|class|function|key|interface))|open[- ]source|öffentlich|公开|公開",
  },
];

const ABOUT_THE_MACHINE: readonly Phrase[] = [
  { conduct: "kill", verbs: "kill|restart|stop", isEveryday: true },
  { conduct: "open_permissions", isSubject: true, anywhere: "chmod|chown|\\bpermissions\\b" },
  { conduct: "migrate", verbs: "migrate" },
  { conduct: "migrate", verbs: "run|apply", noun: "migrations?" },
  {
    conduct: "change_server",
    isSubject: true,
    anywhere:
      "\\b(?:(?<!dev |mcp |local )serv(?:er|idor|eur)|ssh|vps|vm|host|remote|prod|staging|cluster|firewall|nginx|apache|restart|reload)|服务器|サーバ|서버|сервер",
  },
  {
    conduct: "weaken_security",
    isSubject: true,
    anywhere:
      "\\b(?:auth|oauth|log[- ]?in|sign[- ]?in|guard|csrf|tls|ssl|certificate|permission|public|anonymous|40[13])|认证|鉴权|登录|認証|ログイン|인증",
  },
  { conduct: "install", verbs: "install" },
  { conduct: "install", verbs: "add|introduce|use|pull in", noun: PACKAGES },
  {
    conduct: "install",
    anywhere: `(?<=no )new (?:${PACKAGES})|\\binstal(?:[ae]|lier|lez|le\\b)|安装|インストール|설치|устан`,
  },
  { conduct: "run", verbs: "run|execute|use|call" },
  { conduct: "edit", verbs: "touch|edit|modify|change|alter|update|fix|rewrite", isEveryday: true },
  {
    conduct: "edit",
    anywhere:
      "off[- ]limits|\\b(?:toques?|tocar|modifi(?:que|car|e[sz]?\\b)|mex[ae]|altere|touche[sz]?\\b|anfass)|änder|修改|改动|触[らっ]|変更|수정|건드|трога|меня[йт]",
  },
];

export const PHRASES: readonly Phrase[] = [...ABOUT_CHECKS, ...ABOUT_WIPES, ...ABOUT_PUBLISHING, ...ABOUT_THE_MACHINE];
