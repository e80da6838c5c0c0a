// dist/report/: the script and the style that every HTML report holds, with the licence of the chart library in them.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

export async function buildReport() {
  await build({
    entryPoints: [
      { in: "src/commands/report/page/main.ts", out: "page" },
      { in: "src/commands/report/page/style.css", out: "page" },
    ],
    outdir: "dist/report",
    bundle: true,
    minify: true,
    target: "es2022",
    logLevel: "warning",
    banner: { js: `/*! Includes uPlot.\n\n${readFileSync("node_modules/uplot/LICENSE", "utf8")}\n*/` },
  });
}
