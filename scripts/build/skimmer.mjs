// dist/skim.wasm. The compiler takes seconds to load, so its output is kept for as long as its input is the same.
import { copyFileSync, existsSync } from "node:fs";
import { digestOfFiles, kernelSources } from "./common.mjs";

const SOURCE = "wasm/skim.ts";
const FLAGS = ["-O3", "--runtime", "stub", "--enable", "simd", "--use", "abort="];

export async function buildSkimmer() {
  const hash = digestOfFiles([...kernelSources(), "src/io/tape-tags.ts"], FLAGS.join(" "));
  const kept = `node_modules/.cache/skim-${hash.slice(0, 16)}.wasm`;
  if (!existsSync(kept)) {
    const { default: compiler } = await import("assemblyscript/asc");
    const { error } = await compiler.main([SOURCE, "-o", kept, ...FLAGS], { stderr: process.stderr });
    if (error) throw error;
  }
  copyFileSync(kept, "dist/skim.wasm");
}
