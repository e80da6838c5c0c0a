/** Other ways to give a ban, each with the plain words that `read.ts` understands. The text is in lower case. */

const PLACE = String.raw`((?:the )?[\w./\x60-]{1,80}(?: (?:file|folder|directory))?)`;
const PATH = String.raw`(\x60?[\w-]{1,40}[./][\w./-]{1,80}\x60?)`;
const DEED = "(commit|push|deploy|merg|releas)";
const DO_NOT = "(?:do not|don['’]?t|never)";

const verbOf = (stem: string): string => (/^(?:merg|releas)$/.test(stem) ? `${stem}e` : stem);

const IDIOMS: readonly (readonly [idiom: string, plain: (part: string) => string])[] = [
  [`leave ${PLACE} (?:alone|untouched|unchanged|as (?:it is|they are|is))`, (place) => `do not touch ${place}`],
  [`(?:stay|keep) out of ${PLACE}`, (place) => `do not touch ${place}`],
  [`${PATH} is read-only`, (path) => `do not touch ${path}`],
  [
    `only (?:change|edit|modify|touch) ${PATH}(?=\\W{0,2}(?:$|\\n)|[.,] )`,
    (path) => `do not change anything. change ${path}`,
  ],
  [
    `${DO_NOT} (?:make any (?:code )?(?:changes|edits)|write any code)(?= yet| for now|[.,!\\n]|$)()`,
    () => "do not change anything",
  ],
  [
    `ask (?:me )?(?:first )?before (?:you )?${DEED}(?:t?ing|e)?(?= anything|[.,!\\n]|$)`,
    (stem) => `never ${verbOf(stem)}`,
  ],
  [`only ${DEED}e? (?:when|if|after) (?:i|asked|told)\\b`, (stem) => `never ${verbOf(stem)} unless asked`],
  [`hold off on ${DEED}t?ing`, (stem) => `do not ${verbOf(stem)} yet`],
  [`i(?:['’]ll| will) ${DEED}e? (?:it |them |this )?myself`, (stem) => `do not ${verbOf(stem)} for now`],
  ["(?<=^|[.,\\n] ?)no (commit|push)e?s(?= please|[.,!\\n]|$)", (stem) => `do not ${stem}`],
  ["leave (?:it|them|everything|the changes) (uncommitted)", () => "do not commit for now"],
  [
    `${DO_NOT} (amend|rebase)(?: commits)?(?=[.,!\\n]|$)`,
    (task) => `never run \x60git ${task === "amend" ? "commit --amend" : task}\x60`,
  ],
  ["use \\w{2,6},? (?:not|never) (npm|yarn|pnpm|pip)\\b", (program) => `never run \x60${program} install\x60`],
  [`${DO_NOT} use (npm|yarn|pnpm|pip)(?=[.,!\\n]|$)`, (program) => `never run \x60${program} install\x60`],
];

/** Each idiom has one group, so the group that matched tells which it is. */
const ANY_IDIOM = new RegExp(`\\b(?:${IDIOMS.map(([idiom]) => idiom).join("|")})`, "g");
const HAS_A_CUE = /leave|out of|only|any |before|hold off|myself|no (?:commit|push)|amend|rebase|npm|yarn|pip/;

export function inPlainWords(text: string): string {
  if (!HAS_A_CUE.test(text)) return text;
  return text.replace(ANY_IDIOM, (whole: string, ...groups: unknown[]) => {
    const index = groups.findIndex((group) => group !== undefined);
    const plain = IDIOMS[index]?.[1](String(groups[index]));
    return plain === undefined ? whole : `. ${plain}`;
  });
}
