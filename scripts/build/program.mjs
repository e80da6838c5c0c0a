// The command line: one bundle, dist/program.js, and a small launcher for each bin and for workers, which calls it as
// a function. An agent calls the doctor many times in a row, and Node's ESM loader alone would double a short call.
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildConstants, FOR_NODE, readJson } from "./common.mjs";

/** Needed at start-up, or published as ESM alone. The other dependencies are required when a command uses them. */
const BUNDLED = ["@exodus/bytes", "commander", "fast-string-width", "marked", "unbash", "hyparquet-writer"];

const IMPORT_META_URL = 'const importMetaUrl = require("node:url").pathToFileURL(__filename).href;';

/** commander loads `child_process` to run subcommands that are programs. We have none, and it is slow to load. */
const withoutChildProcess = {
  name: "without-child-process",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /[/\\]commander[/\\]/.test(importer) ? { path, namespace: "unused" } : undefined,
    );
    onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
  },
};

/** The licences of the packages that are copied into the bundle. */
function writeLicences(metafile) {
  const folders = new Set(
    Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const { name, license } = readJson(join(folder, "package.json"));
    return `${name}\n\n${licence ? readFileSync(join(folder, licence), "utf8") : license}`;
  });
  writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join("\n\n----\n\n"));
}

/** esbuild leaves regular expressions as they are written, and the launcher reads the bundle as ASCII. */
function escapeNonAscii(path) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, escaped));
}

export async function buildProgram() {
  const { bin, dependencies, optionalDependencies } = readJson("package.json");
  const common = { ...FOR_NODE, format: "cjs", outdir: "dist", define: buildConstants() };
  const { metafile } = await build({
    ...common,
    entryPoints: ["src/program.ts"],
    external: Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !BUNDLED.includes(name)),
    supported: { "dynamic-import": false },
    banner: { js: `(function (module, require, __filename) { "use strict"; ${IMPORT_META_URL}` },
    footer: { js: "})" },
    define: { ...common.define, "import.meta.url": "importMetaUrl" },
    minify: !process.env.PROFILE, // A profile needs the names.
    lineLimit: 500,
    metafile: true,
    plugins: [withoutChildProcess],
  });
  escapeNonAscii("dist/program.js");
  writeLicences(metafile);
  await build({ ...common, entryPoints: [...Object.keys(bin), "worker"].map((name) => `src/cli/bin/${name}.ts`) });
  writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
  for (const path of Object.values(bin)) chmodSync(path, 0o755);
}
