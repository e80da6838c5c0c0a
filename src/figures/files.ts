import { pathsOf, type ToolCall } from "../core/event.js";
import type { Fold } from "../core/fold.js";
import { digest } from "../util/digest.js";
import { stepsOf } from "../util/shell/steps.js";

const FILE_ARGUMENT = /^[\w./~@][\w./@+-]{0,300}\.[A-Za-z]\w{0,9}$/;
const DIGEST_LENGTH = 6;

/** A path with a digest for each of its parts, so that its end can be looked for and the cache holds no name. */
function digested(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(digest(part).slice(0, DIGEST_LENGTH));
  }
  return `${parts.join("")};`;
}

function namedBy({ action }: ToolCall): string[] {
  if (action.type !== "shell") return pathsOf(action);
  return stepsOf(action.command).flatMap(({ args, writes }) =>
    [...args, ...writes].filter((word) => FILE_ARGUMENT.test(word)),
  );
}

interface State {
  workspace?: string;
  paths: Set<string>;
}

/** The files that a session's calls name, from its workspace where they lie in it. */
export const filesFold: Fold<State, string> = {
  start: () => ({ paths: new Set() }),
  on: {
    session_info(state, { workspace }) {
      state.workspace ??= workspace && digested(workspace).slice(0, -1);
    },
    tool_call({ workspace, paths }, call) {
      for (const path of namedBy(call).map(digested))
        paths.add(workspace && path.startsWith(workspace) ? path.slice(workspace.length) : path);
    },
  },
  finish: ({ paths }) => [...paths].join(""),
};

/** Whether one of those files ends with this path. */
export function namesFile(files: string, workspace: string | undefined, path: string): boolean {
  const [wanted, root] = [digested(path), digested(workspace ?? "/").slice(0, -1)];
  return files.includes(wanted) || (wanted.startsWith(root) && `;${files}`.includes(`;${wanted.slice(root.length)}`));
}
