import { join } from "node:path";

/** A path with its leading `~` spelled out. Another user's `~name` stays as it is. */
export const expandHome = (path: string, home: string): string =>
  /^~(?:$|[/\\])/.test(path) ? join(home, path.slice(2)) : path;
