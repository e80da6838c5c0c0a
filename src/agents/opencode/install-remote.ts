import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Environment } from "../../core/environment.js";
import { xdgFolder } from "../../io/environment.js";
import { textIfReadable } from "../../io/files.js";

/** With these, git may give opencode another address than the one that is written. */
const MAY_REWRITE = /insteadOf|\[include/i;

function hostAndPath(address: string): (string | undefined)[] {
  if (!URL.canParse(address)) return /^(?:[^@/:]+@)?([^/:]+):(.+)$/.exec(address)?.slice(1) ?? [];
  const { protocol, hostname, pathname } = new URL(address);
  return protocol === "file:" ? [] : [hostname, pathname];
}

/** The id that version 2 gives the project of a repository with an `origin`, where git's files tell it for sure. */
export function projectOfRemote(git: string, env: Environment): string | undefined {
  const users = [join(env.home, ".gitconfig"), join(xdgFolder(env, "XDG_CONFIG_HOME"), "git", "config")];
  const config = textIfReadable(join(git, "config"));
  if ([config, ...users.map(textIfReadable)].some((text) => MAY_REWRITE.test(text))) return undefined;
  const origin = config.split(/^\[/m).find((section) => section.startsWith('remote "origin"]'));
  const [host, path = ""] = hostAndPath(/^[ \t]*url ?= ?([^\s"#;]+)\r?$/m.exec(origin ?? "")?.[1] ?? "");
  const name = path.replace(/\.git\/?$/, "").replace(/^\/+|\/$/g, "");
  return host && name ? createHash("sha1").update(`git-remote:${host.toLowerCase()}/${name}`).digest("hex") : undefined;
}
