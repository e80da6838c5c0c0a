import { stripVTControlCharacters } from "node:util";
import { safeText } from "../privacy/gate.js";
import { HOME } from "../work/paths.js";

/** A path of which three folders or more can go, between its start and its last two parts. */
const DEEP_PATH = /(?<![\w/.:@-])(~?\/?[\w.@-]{1,60}\/)(?:[\w.@-]{1,200}\/){3,20}(?=[\w.@-]{1,60}\/[\w.@-])/g;
const RULED_LINE = /([-=_*#~─━═⎯.])\1{3,200}/g;
const FIRST_CD = /^ {0,9}cd (?:"([^"\n]{1,400})"|'([^'\n]{1,400})'|([^\s;&]{1,400})) ?(?:&&|;|\n)/;

/** Shortens the paths that lie in a folder. The folder itself stays, and so does a longer or a remote path that holds its name. */
function withFolderAs(text: string, folder: string | undefined, short: string): string {
  if (!folder?.startsWith("/") || folder === "/") return text;
  const parts = text.split(`${folder}/`);
  const startBefore = (part: string, before: string): string =>
    !/[\w./:~-]/.test(before.slice(-1)) && /^\.?[\w@]/.test(part) ? short : `${folder}/`;
  return parts.map((part, index) => (index === 0 ? part : startBefore(part, parts[index - 1] ?? "") + part)).join("");
}

/** A log's text without secrets, colours and long paths. Its lines stay lines. */
export function tidied(text: string, workspace: string): string {
  const safe = safeText(text.includes("\x1b") ? stripVTControlCharacters(text) : text);
  const home = HOME.exec(workspace)?.[0];
  const local = withFolderAs(withFolderAs(safe, workspace, ""), home, "~/");
  return local.replace(DEEP_PATH, "$1…/").replace(RULED_LINE, "$1$1$1");
}

/** A command without a first step that only goes to the workspace. Any other folder matters. */
export function withoutCd(command: string, workspace: string): string {
  const [step = "", ...spellings] = FIRST_CD.exec(command) ?? [];
  return spellings.some((folder) => folder?.replace(/\/$/, "") === workspace) ? command.slice(step.length) : command;
}
