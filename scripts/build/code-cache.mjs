// V8's compiled code for dist/program.js. V8 caches only the functions that have run, so the common commands are run
// once on the examples.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { FOR_NODE } from "./common.mjs";

const EXAMPLE_LOG = "examples/projects/-home-dev-project/f3c5d032-8a6c-4f46-8be2-472f7f42a0db.jsonl";

export async function writeCodeCache() {
  const launcher = resolve("dist/launch.js");
  await build({ ...FOR_NODE, format: "cjs", entryPoints: ["src/cli/bin/launch.ts"], outfile: launcher });
  const home = mkdtempSync(join(tmpdir(), "agent-doctor-build-"));
  const examples = ["--state-dir", resolve("examples")];
  const calls = [
    ["diagnose", "--all", ...examples],
    ["diagnose", "--all", "--json", ...examples],
    ["diagnose", "--all"],
    ["review", resolve(EXAMPLE_LOG)],
    ["sessions", ...examples],
    ["usage", "--all", ...examples],
    ["locate", "f", ...examples],
    ["status", "f", ...examples],
    ["status", "f", "--json", ...examples],
    ["status", ...examples],
    ["hook", "run", "claude-code"],
  ];
  const hookInput = {
    hook_event_name: "PostToolUse",
    transcript_path: resolve(EXAMPLE_LOG),
    tool_use_id: "call",
    tool_name: "Bash",
    tool_input: { command: "ls" },
  };
  const warmUp = `
    const { program, script, cachePath } = require(${JSON.stringify(launcher)}).loadProgram();
    (async () => {
      for (const argv of ${JSON.stringify(calls)}) await program.runDoctor(argv);
      require("node:fs").writeFileSync(cachePath, script.createCachedData());
    })();`;
  try {
    execFileSync(process.execPath, ["-e", warmUp], {
      env: { HOME: home, USERPROFILE: home },
      input: JSON.stringify(hookInput),
      stdio: ["pipe", "ignore", "inherit"],
    });
  } finally {
    for (const path of [home, launcher]) rmSync(path, { recursive: true });
  }
}
