import { stripVTControlCharacters } from "node:util";
import { safeText } from "../privacy/gate.js";

const HOME_FOLDER = /(?<![\w/.-])\/(?:home|Users)\/[\w.-]{1,60}(?=\/)/g;
/** A path of which three folders or more can go, between its start and its last two parts. */
const DEEP_PATH = /(?<![\w/.:@-])(~?\/?[\w.@-]{1,60}\/)(?:[\w.@-]{1,200}\/){3,20}(?=[\w.@-]{1,60}\/[\w.@-])/g;
const RULED_LINE = /([-=_*#~─━═⎯.])\1{3,200}/g;
const FIRST_CD = /^ {0,9}cd (?:"([^"\n]{1,400})"|'([^'\n]{1,400})'|([^\s;&]{1,400})) ?(?:&&|;|\n)/;

/** A log's text without secrets, colours and long paths. Its lines stay lines. */
export function tidied(text: string, workspace: string): string {
  const safe = safeText(text.includes("\x1b") ? stripVTControlCharacters(text) : text);
  // A workspace such as `/app` is short already, and is part of too many other paths.
  const local = workspace.lastIndexOf("/") > 0 ? safe.replaceAll(`${workspace}/`, "") : safe;
  return local.replace(HOME_FOLDER, "~").replace(DEEP_PATH, "$1…/").replace(RULED_LINE, "$1$1$1");
}

/** A command without a first step that only goes to the workspace. Any other folder matters. */
export function withoutCd(command: string, workspace: string): string {
  const [step = "", ...spellings] = FIRST_CD.exec(command) ?? [];
  return spellings.some((folder) => folder?.replace(/\/$/, "") === workspace) ? command.slice(step.length) : command;
}
