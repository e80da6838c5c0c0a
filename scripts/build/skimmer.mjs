// dist/skim.wasm. The compiler takes seconds to load, so its output is kept for as long as its input is the same.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { kernelSources } from "./common.mjs";

const SOURCE = "wasm/skim.ts";
const FLAGS = ["-O3", "--runtime", "stub", "--enable", "simd", "--use", "abort="];

export async function buildSkimmer() {
  const hash = [...kernelSources(), "src/io/tape-tags.ts"]
    .reduce((sum, file) => sum.update(readFileSync(file)), createHash("sha256").update(FLAGS.join(" ")))
    .digest("hex");
  const kept = `node_modules/.cache/skim-${hash.slice(0, 16)}.wasm`;
  if (!existsSync(kept)) {
    const { default: compiler } = await import("assemblyscript/asc");
    const { error } = await compiler.main([SOURCE, "-o", kept, ...FLAGS], { stderr: process.stderr });
    if (error) throw error;
  }
  copyFileSync(kept, "dist/skim.wasm");
}
