import { existsSync } from "node:fs";
import { join } from "node:path";
import type { SessionKeeping } from "../../core/install.js";
import { textIfReadable } from "../../io/files.js";
import { mainCheckoutRoot } from "../kit/repository.js";
import { isVersion2, repositoryProjects } from "./install-database.js";
import { projectOfRemote } from "./install-remote.js";
import { workspaceOf } from "./store.js";

const LISTS_BY_REPOSITORY = "opencode lists sessions by their git repository";

export const sessionKeeping: SessionKeeping = {
  originOf: (session) => ({ workspace: workspaceOf(session) }),
  afterMove: ({ id }) => ({
    cause: "opencode runs a session only in the folder where it began, and may no longer list it",
    remedy: "Make the old path a symbolic link to the new folder, and then resume by id.",
    command: ["opencode", "--session", id],
  }),
  /** A session's bucket is the id of its project, which comes from the repository's remote or first commit. */
  whyUnlisted(setup, latest) {
    const git = join(mainCheckoutRoot(setup.workspace), ".git");
    const repositories = repositoryProjects(setup.env);
    // Version 1 notes the id in the repository. Where the repository does not tell it, the latest session does.
    const noted = isVersion2(setup) ? projectOfRemote(git, setup.env) : textIfReadable(join(git, "opencode")).trim();
    const current = noted || latest()?.bucket;
    return ({ bucket, inDatabase }) => {
      if (!inDatabase || !repositories.includes(bucket)) return undefined;
      if (!existsSync(git))
        return {
          cause: `${LISTS_BY_REPOSITORY}, and this folder has lost its .git`,
          remedy: "Restore .git, or resume by id.",
        };
      const cause = `${LISTS_BY_REPOSITORY}, and this folder's repository or its remote has changed since`;
      // The sessions from before the first commit join the repository's project at the next start.
      return bucket === current || bucket === "global" ? undefined : { cause, remedy: "Resume by id." };
    };
  },
};
