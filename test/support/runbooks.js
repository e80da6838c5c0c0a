import fs from "node:fs";
import path from "node:path";
import { put, ROOT } from "./cli.js";

/** Claude Code scenarios, and the id prefix of the session in each. */
export const SCENARIOS = ["ok-fix-then-pass", "false-claim-commit", "error-loop"].map((name) => `claude-code/${name}`);
export const [HEALTHY, FAILED_COMMIT, LOOPING] = ["88fa6ecb", "5a0d0c3e", "afdbe3df"];

export const userFolder = (home) => path.join(home, ".config/agent-doctor/runbooks");

/** A whole runbook. The first line of `checks` is line 15 of it. */
export const runbookWith = (checks) =>
  `# Title\n\nA summary.\n\n## HEALTHY\n\nQuiet.\n\n## INSPECT\n\n## CLASSIFY\n\n\`\`\`yaml\naudit:\n${checks}\n\`\`\`\n`;

/** A runbook with one check, whose lines after its title, category and severity start at line 18. */
export const oneCheck = (...lines) =>
  runbookWith(["  - title: Caught", "category: mine", "severity: low", ...lines].join("\n    "));

export const matching = (pattern) =>
  oneCheck(`match: ${pattern}`, 'all: [{ metric: match.count, op: ">=", value: 1 }]');

export const skillPage = (name) => fs.readFileSync(path.join(ROOT, "skill", name), "utf8");

/** The example that the page on writing runbooks gives. */
export const documentedRunbook = () =>
  /^````markdown\n(.*?)^````$/ms.exec(skillPage("references/writing-runbooks.md"))[1];

export const patchOf = (file, before, after) => `--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-${before}\n+${after}\n`;

export const OLD_CODE = "export const double = (n) => n + 2;";
export const NEW_CODE = "export const double = (n) => n * 2;";

/** A source tree that builds and tests in a moment. Its test fails until `double` is mended. */
export function tinyCheckout(root) {
  const scripts = { build: "node --check src/double.js", test: "node test/double.js" };
  put(`${root}/package.json`, JSON.stringify({ type: "module", scripts }));
  put(`${root}/src/double.js`, `${OLD_CODE}\n`);
  put(`${root}/src/agents/codex/read.js`, "export const key = 'old';\n");
  put(`${root}/skill/references/data-model-codex.md`, "The key is old.\n");
  put(
    `${root}/test/double.js`,
    'import { double } from "../src/double.js";\nif (double(5) !== 10) throw "not doubled";\n',
  );
  fs.mkdirSync(`${root}/node_modules`);
  fs.symlinkSync(path.join(ROOT, "node_modules/esbuild"), `${root}/node_modules/esbuild`);
  return root;
}
