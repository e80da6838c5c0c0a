// What the bundles for Node have in common.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";

export const FOR_NODE = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };

export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

export const kernelSources = () =>
  readdirSync("wasm")
    .sort()
    .map((name) => `wasm/${name}`);

export function digestOfFiles(files, salt = "") {
  return files.reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256").update(salt)).digest("hex");
}

/** Names the code that computed a cached fact. */
function sourceDigest() {
  const sources = readdirSync("src", { recursive: true }).filter((name) => name.endsWith(".ts"));
  const files = [
    "package.json",
    "package-lock.json",
    ...kernelSources(),
    ...sources.sort().map((name) => `src/${name}`),
  ];
  return digestOfFiles(files.filter(existsSync));
}

/** The values that the source declares and the build fills in. */
export function buildConstants() {
  return {
    PACKAGE_VERSION: JSON.stringify(readJson("package.json").version),
    SOURCE_DIGEST: JSON.stringify(sourceDigest()),
  };
}
