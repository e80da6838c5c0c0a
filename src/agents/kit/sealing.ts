import type { Setup } from "../../core/install.js";
import { asObject, type JsonObject, parseJson } from "../../core/json.js";
import { CannotSeal, type Preparation } from "../../core/sealing.js";
import { isOlder, versionIn } from "../../util/versions.js";

/** For a program that is sealed by settings or variables, which another version would pass over in silence. */
export async function requireVersion({ query }: Preparation, least: string, below?: string): Promise<void> {
  const version = versionIn(await query(["--version"]));
  if (version === undefined) throw new CannotSeal("it does not say which version it is");
  if (isOlder(version, least)) throw new CannotSeal(`that takes version ${least} or later, and this is ${version}`);
  if (below && !isOlder(version, below)) throw new CannotSeal(`no way to do so is known for version ${version}`);
}

/** An administrator's settings outrank every switch of ours. */
export function refusePolicy({ settings }: Setup, keys: readonly string[]): void {
  for (const { path, data } of settings.filter(({ scope }) => scope === "managed")) {
    const key = keys.find((name) => data[name] && !["{}", "[]"].includes(JSON.stringify(data[name])));
    if (key) throw new CannotSeal(`${path} sets "${key}", which no option can switch off`);
  }
}

export const recordsIn = (stdout: string): JsonObject[] => stdout.split("\n").map((line) => asObject(parseJson(line)));
