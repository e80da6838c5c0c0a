import { pathsOf, type ToolCall } from "../core/event.js";
import type { Fold } from "../core/fold.js";
import { asObject, asString } from "../core/json.js";
import { digest } from "../util/digest.js";
import { filesNamedBy } from "../util/shell/named-files.js";
import { stepsOf } from "../util/shell/steps.js";

/**
 * A path is kept as a digest of each of its parts, so that its end can be looked for and the cache holds no name.
 * A mark at its start stands for the workspace or the home folder.
 */

const DIGEST_LENGTH = 8;
const [WORKSPACE, HOME] = [".", "~"];
const IN_HOME = /^(?:~|\$HOME|\$\{HOME\})(?=$|[/\\])/;
const DRIVE = /^[A-Za-z]:(?=$|[/\\])/;

/** `from` is the digested folder in which a relative path starts. */
function digested(path: string, from = ""): string {
  const rest = path.replace(IN_HOME, "").replace(DRIVE, (drive) => `/${drive.toLowerCase()}`);
  let result = IN_HOME.test(path) ? HOME : /^[/\\]/.test(rest) ? "" : from;
  // macOS may spell an accent as a character of its own.
  for (const part of rest.normalize().split(/[/\\]/)) {
    if (part === "..") result = result.length < DIGEST_LENGTH ? "" : result.slice(0, -DIGEST_LENGTH);
    else if (part !== "" && part !== ".") result += digest(part).slice(0, DIGEST_LENGTH);
  }
  return result;
}

interface State {
  workspace?: string;
  /** A backslash in a command divides a path, and escapes nothing. */
  onWindows?: boolean;
  paths: Set<string>;
}

function namedBy({ action, input }: ToolCall, { workspace = WORKSPACE, onWindows }: State): string[] {
  if (action.type !== "shell") {
    const paths = pathsOf(action);
    if (paths.length > 0) return paths.map((path) => digested(path, workspace));
    const { path, file_path, filePath } = asObject(input);
    const named = asString(path ?? file_path ?? filePath);
    return named ? [digested(named, workspace)] : [];
  }
  let folder = digested(asString(asObject(input).workdir) ?? "", workspace);
  return stepsOf(onWindows ? action.command.replace(/\\(?![\s"'])/g, "/") : action.command).flatMap((step) => {
    const named = filesNamedBy(step).map((path) => digested(path, folder));
    if (step.program === "cd" && !/\$(?!\{?HOME)/.test(step.args.join())) folder = named[0] ?? folder;
    return named;
  });
}

/** The files that a session's calls name. */
export const filesFold: Fold<State, string> = {
  start: () => ({ paths: new Set() }),
  on: {
    session_info(state, { workspace }) {
      if (!workspace || state.workspace !== undefined) return;
      state.workspace = digested(workspace);
      state.onWindows = DRIVE.test(workspace);
    },
    tool_call(state, call) {
      const { workspace, paths } = state;
      for (const path of namedBy(call, state))
        paths.add(workspace && path.startsWith(workspace) ? WORKSPACE + path.slice(workspace.length) : path);
    },
  },
  finish: ({ paths }) => [...paths, ""].join(";"),
};

/** Whether one of those files ends with this path. */
export function namesFile(files: string, path: string, workingFolder: string | undefined, homeFolder: string): boolean {
  const [workspace, home] = [digested(workingFolder ?? ""), digested(homeFolder)];
  const spelledOut = (paths: string): string => paths.replaceAll(WORKSPACE, workspace).replaceAll(HOME, home);
  const wanted = spelledOut(digested(path));
  return wanted !== "" && spelledOut(files).includes(`${wanted};`);
}
