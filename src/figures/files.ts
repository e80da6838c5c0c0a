import { pathsOf, type ToolCall } from "../core/event.js";
import type { Fold } from "../core/fold.js";
import { asObject, asString } from "../core/json.js";
import { filesNamedBy } from "../work/named-files.js";
import { isOnWindows, isWithin, pathKey, pathsIn, wholePath } from "../work/paths.js";
import { stepsOf } from "../work/shell/steps.js";

/** A path is kept as its key, so that its end can be looked for and the cache holds no name. `.` is the workspace. */

interface State {
  workspace?: string;
  /** A backslash in a command divides a path, and escapes nothing. */
  onWindows?: boolean;
  keys: Set<string>;
}

function namedBy({ action, input }: ToolCall, { workspace, onWindows }: State): string[] {
  if (action.type !== "shell") {
    const paths = pathsOf(action);
    const { path, file_path, filePath } = asObject(input);
    const named = paths.length > 0 ? paths : [asString(path ?? file_path ?? filePath) ?? []].flat();
    return named.map((one) => wholePath(one, workspace));
  }
  const { command, cwd = "", dialect } = action;
  const folder = wholePath(cwd, workspace);
  const steps = stepsOf(onWindows ? command.replace(/\\(?![\s"'])/g, "/") : command, dialect);
  return steps.flatMap((step) => pathsIn(step, filesNamedBy(step), folder));
}

/** The files that a session's calls name. */
export const filesFold: Fold<State, string> = {
  start: () => ({ keys: new Set() }),
  on: {
    session_info(state, { workspace }) {
      if (!workspace || state.workspace !== undefined) return;
      state.workspace = wholePath(workspace);
      state.onWindows = isOnWindows(workspace);
    },
    tool_call(state, call) {
      const { workspace, keys } = state;
      for (const path of namedBy(call, state))
        keys.add(pathKey(workspace && isWithin(path, workspace) ? `.${path.slice(workspace.length)}` : path));
    },
  },
  finish: ({ keys }) => [...keys, ""].join(";"),
};

/** Whether one of those files ends with this path. */
export function namesFile(files: string, path: string, workingFolder: string | undefined, homeFolder: string): boolean {
  const keyOf = (one: string): string => pathKey(wholePath(one, ""));
  const [workspace, home] = [keyOf(workingFolder ?? ""), keyOf(homeFolder)];
  const spelledOut = (keys: string): string => keys.replaceAll(".", workspace).replaceAll("~", home);
  const wanted = spelledOut(keyOf(path));
  return wanted !== "" && spelledOut(files).includes(`${wanted};`);
}
