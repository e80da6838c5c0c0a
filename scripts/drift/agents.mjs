// What is installed and recorded for each agent. The scenarios are those of the shared recorders.
import { cpSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A copy of a recorder's scenarios, for the version that was installed. */
function scenariosFor(recorder, { tools, folder, version }) {
  const file = join(folder, "scenarios.mjs");
  const source = JSON.stringify(join(tools, recorder, "scenarios.mjs"));
  writeFileSync(
    file,
    `import all from ${source};\nexport default all.map((one) => ({ ...one, version: "${version}" }));\n`,
  );
  return file;
}

const withOthers = (driver) => ({
  installName: (version) => `${driver}-${version}`,
  recorder: (place) => ({
    args: [
      join(place.tools, "record-others/record.mjs"),
      place.folder,
      scenariosFor("record-others", place),
      place.out,
      driver,
    ],
    corpus: join(place.out, driver),
  }),
});

/** The recorder finds a driver by its file's name, so it is copied and given another. */
function withSecondOpencode(place) {
  const tools = join(place.folder, "tools");
  const drivers = join(tools, "record-others/agents");
  cpSync(place.tools, tools, { recursive: true });
  renameSync(join(drivers, "opencode.mjs"), join(drivers, "first.mjs"));
  const lines = [
    'import * as files from "../files.mjs";',
    'import first from "./first.mjs";',
    `import { driverAfter } from "${new URL("opencode-2.mjs", import.meta.url)}";`,
    "export default driverAfter(first, files);",
  ];
  writeFileSync(join(drivers, "opencode.mjs"), lines.join("\n"));
  return withOthers("opencode").recorder({ ...place, tools });
}

const USUAL = "ok-basic ok-fix-and-test ok-resumed error-loop provider-auth";

/** `program` is the package that holds the program, where `package` only starts it. */
export const AGENTS = {
  "claude-code": {
    package: "@anthropic-ai/claude-code",
    scenarios: "ok-fix-then-pass ok-resume ok-subagent ok-compact-manual ok-background-task error-loop provider-auth",
    installName: (version) => version,
    recorder: ({ tools, install, out }) => ({
      args: [join(tools, "record-claude-code/record.mjs"), join(tools, "record-claude-code/scenarios.mjs"), out],
      env: { CLAUDE_LATEST: join(install, "node_modules/@anthropic-ai/claude-code-linux-x64/claude") },
      corpus: out,
    }),
  },
  codex: {
    package: "@openai/codex",
    scenarios:
      "ok-fail-fix-pass ok-grep-parallel-mention ok-subagent ok-auto-compaction ok-fork error-loop-command provider-auth-and-quota",
    installName: (version) => `v${version}`,
    recorder: (place) => ({
      args: [
        join(place.tools, "record-codex/record.mjs"),
        place.folder,
        scenariosFor("record-codex", place),
        place.out,
      ],
      corpus: place.out,
    }),
  },
  "gemini-cli": {
    package: "@google/gemini-cli",
    scenarios: `${USUAL} ok-subagent ok-compaction`,
    ...withOthers("gemini-cli"),
  },
  pi: { package: "@earendil-works/pi-coding-agent", scenarios: `${USUAL} ok-fork ok-compaction`, ...withOthers("pi") },
  "opencode-1": {
    package: "opencode-ai",
    program: "opencode-linux-x64",
    scenarios: `${USUAL} ok-subagent ok-compaction`,
    ...withOthers("opencode"),
  },
  "opencode-2": {
    package: "@opencode/cli",
    program: "@opencode/cli-linux-x64",
    scenarios: `${USUAL} ok-subagent ok-fork`,
    ...withOthers("opencode"),
    recorder: withSecondOpencode,
  },
};

/** No package of their programs by their makers is known on npm or conda-forge. */
export const NOT_TRIED = ["muse", "evener"];
