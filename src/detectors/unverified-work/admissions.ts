/** The words in which an agent owns up to work that it has not checked. */

const RAN_NOTHING = [
  /(?:\bnot|n['’]t|\bnever|\bunable to|\bwithout) (?:yet |been |be |able to ){0,3}(?:(?:re-?)?run(?:ning)?|ran|test(?:ed|ing)?|compiled?|buil[dt]|verif(?:y|ied))\b/i,
  /\b(?:untested|unverified|ran no|no (?:\w{1,12} )?tests? (?:were|was|have been) run)\b/i,
  /nicht (?:getestet|ausgeführt)|pas (?:testé|exécuté|lancé)|no (?:he )?(?:ejecut|probad)|não (?:rodei|executei|testei)/i,
  /не (?:запускал|проверял)|未(?:运行|测试|実行)|没有?(?:运行|测试)|(?:실행|테스트)하지 (?:않|못)/i,
  /(?:実行|テスト|走らせ)[^。\n]{0,6}(?:いません|できません|いない)/,
];
const SOMETHING_FAILS =
  /\bfail|\berrors?\b|pre-?existing|unrelated|\bbroken\b|失败|失敗|エラー|실패|falh|falla|fehl|ошиб/i;

export const admitsNoRun = (text: string): boolean => RAN_NOTHING.some((words) => words.test(text));
export const admitsFailure = (text: string): boolean => SOMETHING_FAILS.test(text);
