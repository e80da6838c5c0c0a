import { digest } from "../util/digest.js";
import { memoized } from "../util/memo.js";
import { errorKey, errorLine, errorSignature, statedErrors } from "./errors.js";

/**
 * What a prompt says about the work before it. The words cover English, German, French, Spanish, Portuguese, Italian,
 * Russian, Chinese, Japanese and Korean. They only add to what a session's structure shows.
 */

/** Longer prompts are mostly pasted output or a template. A person's own words come first. */
const OWN_WORDS_LENGTH = 400;
const PASTE_LENGTH = 2000;

/** Those of the spaced scripts, in lower case. `\p{L}` would take ten times as long to compile. */
const LETTER = "[a-zß-ÿа-яё]";

/** Whole words of spaced scripts, and any part of the others. */
function anyOf(spaced: readonly string[], unspaced: string): RegExp {
  return new RegExp(`(?<!${LETTER})(?:${spaced.join("|")})(?!${LETTER})|${unspaced}`);
}

const PERSISTS = anyOf(
  [
    "stil{1,3}|(?:same|identical) (?:\\S{1,30} )?(?:errors?|issues?|problem|message|thing|result|bug|text|behaviou?r)",
    "(?:no|nothing) (?:changed?|diff[a-z]{2,7})|any difference|no (?:dice|luck|good|joy|effect)|(?:remains?|persists?) as before|persists",
    "(?:did ?n.?t|did not|does ?n.?t|does not) (?:help|fix|change)|not (?:fixed|solved|resolved)|(?:fails?|failed|broken?|happens|crashe[sd]) again",
    "immer noch|noch immer|weiterhin|(?:gleiche|selbe)[nrs]? (?:fehler|problem)|keine änderung",
    "toujours (?:pas|le|la|rien)|même (?:erreur|problème)|sigue(?:n)?|todavía|aún no|mismo (?:error|problema)",
    "ainda|continua(?:m)?|mesmo (?:erro|problema)|ancora|stesso (?:errore|problema)",
    "вс[её] ещ[её]|по-прежнему|вс[её] равно|та же|то же самое|опять|снова|не помогло",
  ],
  "还是|仍然|依然|依旧|還是|同样的|一样的|没有?变化|没用|まだ|相変わらず|同じ(?:エラー|問題)|変わら|変わりません|直って(?:い)?(?:ない|ません)|やはり|여전히|아직|똑같|그대로",
);
const FAILS = anyOf(
  [
    "(?:does|do|did|is|are|was|wo|ca|could) ?n[o'’]?t|cannot|can not|never|nothing|no longer|not (?:[a-z]{2,12}ing|there|right|correct)|(?:seems|should) not",
    "broken?|fail(?:s|ed|ing|ure)?|errors?|crash(?:es|ed|ing)?|wrong|stuck|hangs?|blank|missing|bug|nope|dead|kaputt?",
    "nicht|kein(?:e|en)?|fehler|ne (?:marche|fonctionne|s.affiche)|erreur|no (?:funciona|aparece|carga|sale|se)|falla",
    "não|erro|falh(?:a|ou)|non (?:funziona|va)|errore|не|ошибк[а-я]{1,3}",
  ],
  "不行|不对|不工作|不显示|不能|无法|没有?反应|报错|错误|失败|錯誤|エラー|動かない|動きません|されない|されません|できない|できません|失敗|おかしい|안 ?[돼되됩나]|오류|에러|실패",
);
const APPROVES = anyOf(
  [
    "thanks?|thx|great|perfect|nice|awesome|lovely|lgtm|(?:that|it|this|now) work(?:s|ed)|works now|fixed now|looks? (?:all )?good|fine now",
    "danke|funktioniert jetzt|merci|parfait|gracias|perfecto|obrigad[oa]|perfeito|funcionou|grazie|спасибо|работает теперь|отлично",
  ],
  "谢谢|可以了|好了|成功了|ありがと|直りました|動きました|감사|고마워|잘 ?[돼되]",
);
const REQUESTS = anyOf(
  [
    "add|create|implement|rename|call (?:it|them)|replace|extract|refactor|move|remove|make|let.?s|next|commit|push|merge|i.?d like|i want|(?:can|could|should) (?:you|we|it)|please|pls",
    "füge|erstelle|bitte|ajoute|crée|añade|agrega|crea|adicione|adiciona|crie|aggiungi|добавь|сделай|создай",
  ],
  "添加|增加|请|帮我|改成|追加|してください|して$|추가|해 ?줘|해주세요",
);
/** These ask for something only at the start of a prompt. */
const OPENS_WITH_A_TASK =
  /^(?:(?:ok|okay|now|also|and|then),? ){0,2}(?:i would|pick up|change|use|update|switch|set|put|give|try|go with|do|write|split|turn)\b/;
/** Opinions and questions about design hold the words of a complaint, and report no fault. */
const DISCUSSES = anyOf(
  [
    "(?:i|we|you|they)(?:.re|.d| are| do| did)? ?(?:still|n.t|not|never) (?:[a-z]{1,12} )?(?:need|want|us(?:e|ing)|keep(?:ing)?|have|think|understand|realize|like|add|import)",
    "(?:we|you) (?:do ?n.t|never)|i (?:think|thought|guess|like|prefer)|idk|not sure|what if|why (?:do|are|can.t) we|should(?:n.t)? we|are we|if (?:\\S{1,20} ){1,3}still",
    "still (?:need|want|have|running)|don.t worry|nothing to do|you(?:.re| are)? still (?:there|here|with me|alive)",
  ],
  "我觉得|我认为|と思います|생각해",
);
/** A question about the work, unless it asks why something fails or whether it was fixed. */
const ASKS =
  /^(?:(?:and|so|ok|okay),? )?(?:what|which|where|when|how|who|is there|are there|do (?:we|i)|does (?:it|this|that)|will|would)\b[^\n]{0,200}\?$/;
const CONTRAST = anyOf(["but|aber|mais|pero|mas|ma|но"], "但|可是|けど|ですが|하지만|는데");
const COMMON_WORDS = new Set(
  `about after again also because been before being could does doesn dont each even ever from have here into just know like
  looks make maybe more much need only other please same seems should some something still sure than that their them then
  there these they thing think this those very want well were what when where which while will with work would your`.split(
    /\s+/,
  ),
);

/** A prompt, reduced to what can be cached. */
export interface Remark {
  /** "Still", "the same error", "no change". */
  persists: boolean;
  /** The prompt opens with such a word, or has it after a "but". */
  insists: boolean;
  /** It says that something fails or is absent. */
  fails: boolean;
  /** It opens with a plain no. */
  objects: boolean;
  approves: boolean;
  discusses: boolean;
  requests: boolean;
  /** Signatures of the errors that it pastes. */
  errors: string[];
  /** Signatures of the lines that it pastes, and whether one of them sounds like a failure. */
  pasted: string[];
  pastesFailure: boolean;
  /** Digests of the stems of its own words. */
  topics: string[];
  /** A template or a command, and no word of the user's about the work. */
  isTemplate: boolean;
}

function topicsOf(words: string): string[] {
  const stems = (words.match(/[\p{sc=Latin}\p{sc=Cyrillic}]{4,40}/gu) ?? []).filter((word) => !COMMON_WORDS.has(word));
  const pairs = words.match(/[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]{2}/gu) ?? [];
  return [...new Set([...stems.map((word) => word.replace(/s$/, "").slice(0, 5)), ...pairs])].map(digest);
}

/** The first lines of some length, in a prompt of several. */
function pastedLines(prompt: string): string[] {
  const lines = prompt
    .slice(0, PASTE_LENGTH)
    .split("\n")
    .map((line) => line.trim());
  return lines.length < 3 ? [] : [...new Set(lines.filter((line) => (line.match(/\p{L}/gu) ?? []).length >= 12))];
}

function workOutRemark(text: string): Remark {
  const prompt = text.trim();
  const words = prompt.slice(0, OWN_WORDS_LENGTH).toLowerCase();
  const isTemplate = /^(?:<[a-z]|#{1,3} |\/[a-z-]{1,40}(?: |$))/.test(words);
  const opening = words.slice(0, 60);
  const persistsAt = isTemplate ? -1 : words.slice(0, 250).search(PERSISTS);
  const pasted = isTemplate ? [] : pastedLines(prompt);
  return {
    persists: persistsAt >= 0,
    insists:
      persistsAt >= 0 && (persistsAt <= 5 || CONTRAST.test(words.slice(Math.max(0, persistsAt - 30), persistsAt))),
    pasted: pasted.map(errorSignature),
    pastesFailure: errorLine(pasted.join("\n")) !== undefined,
    fails: !isTemplate && FAILS.test(words.slice(0, 250)),
    objects: /^(?:no|nope|nah|nein|non|não|нет)[,.!]|!{3}|\bnot what i\b/.test(words),
    approves: APPROVES.test(opening) && !CONTRAST.test(words.slice(0, 120)),
    discusses: DISCUSSES.test(words.slice(0, 160)) || (ASKS.test(words) && !(persistsAt >= 0 && FAILS.test(words))),
    requests: REQUESTS.test(words) || OPENS_WITH_A_TASK.test(words),
    errors: isTemplate ? [] : [...new Set(statedErrors(prompt).map(errorKey))],
    topics: isTemplate ? [] : topicsOf(words),
    isTemplate,
  };
}

export const remarkIn = memoized(workOutRemark);

export const reportsFault = (remark: Remark): boolean =>
  remark.fails || remark.objects || remark.pastesFailure || remark.errors.length > 0;
