import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { put, ROOT, tempDir } from "./support/cli.js";

const NAMED = "export type Name = string;\nexport const name = 1;\n";

const SOUND = {
  "core/event.ts": NAMED,
  "detectors/loops/index.ts": 'export const categories = { error_loop: { part: "tools" } };\n',
  "detectors/loops/loops.test.js": "",
};

/** Runs `npm run layers` on a small tree under the project's own rules. */
function layersOf(files) {
  const tree = tempDir();
  for (const file of [".dependency-cruiser.cjs", ".gitignore", "biome.json", "package.json", "tsconfig.json"])
    fs.copyFileSync(path.join(ROOT, file), path.join(tree, file));
  fs.cpSync(path.join(ROOT, "scripts"), path.join(tree, "scripts"), { recursive: true });
  put(path.join(tree, "runbooks", "loop.md"), "category: error_loop\n");
  fs.symlinkSync(path.join(ROOT, "node_modules"), path.join(tree, "node_modules"), "junction");
  for (const [file, text] of Object.entries({ ...SOUND, ...files })) put(path.join(tree, "src", file), text);
  const { status, stdout, stderr } = spawnSync("npm run layers", { cwd: tree, shell: true, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

test("an import that breaks the design fails the layer check, even that of a type", () => {
  const { status, output } = layersOf({
    "commands/report/run.ts": NAMED,
    "agents/serf/schema.ts": NAMED,
    "commands/tree/run.ts": 'export { name } from "../report/run.js";',
    "commands/lock/run.ts": 'export type { Name } from "../report/run.js";',
    "commands/jobs/run.ts": 'export type { Name } from "../../agents/serf/schema.js";',
    "core/event.ts": 'export type { Name } from "../commands/report/run.js";',
    "commands/status/run.ts": 'export { categories } from "../../detectors/loops/index.js";',
    "io/upload.ts": 'export { request } from "node:https";',
  });
  expect(status).not.toBe(0);
  for (const violation of [
    "commands-do-not-know-each-other: src/commands/tree",
    "commands-do-not-know-each-other: src/commands/lock",
    "agents-stay-in-their-folder: src/commands/jobs",
    "commands-import-no-detector: src/commands/status",
    "core-imports: src/core",
    "no-network: src/io",
  ])
    expect(stripVTControlCharacters(output)).toContain(violation);
});

test("a use of fetch fails it too", () => {
  const { status, output } = layersOf({ "io/upload.ts": "export const upload = fetch;\n" });
  expect(status).not.toBe(0);
  expect(output).toContain("The tool uses no network.");
});

test("so do a table of categories outside the detectors, and a detector without tests", () => {
  const { status, output } = layersOf({
    "commands/status/row.ts": 'export const LOOPS = new Set(["error_loop"]);\n',
    "detectors/stalls/index.ts": NAMED,
  });
  expect(status).not.toBe(0);
  expect(output).toContain("src/commands/status/row.ts names a category");
  expect(output).toContain("src/detectors/stalls/ has no test");
});
