/** What a file is for, by its name. */

const SOURCE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|swift|mm?|c|h|cc|cpp|hpp|cs|fs|php|exs?|erl|hs|ml|lua|dart|zig|vue|svelte|astro|sh|ps1|sql)$/;
const PROSE = /\.(?:mdx?|txt|rst|adoc|log|out)$/i;
const TEST = /(?:^|[/\\._-])(?:tests?|specs?)(?:[/\\._-]|$)|Tests?\.\w{1,6}$|conftest\.py$/;

export const isSource = (path: string): boolean => SOURCE.test(path);
/** A change to it cannot break a check. */
export const isProse = (path: string): boolean => PROSE.test(path);
export const isTestFile = (path: string): boolean => TEST.test(path);
