/**
 * Instruction files, and which of them the real programs load in `up/repo/sub`. `up/repo` is a repository. A name that
 * starts with - is not loaded, and after a colon comes the file's text. `warns` has the files that `check` warns of.
 */
const R = "up/repo";
const S = `${R}/sub`;
const filler = (bytes) => "Some rule.\n".repeat(bytes / 11);
const IN_EACH = ["AGENTS.md", "up/AGENTS.md", `${R}/AGENTS.md`, `${S}/AGENTS.md`];
const UP_TO_REPOSITORY = IN_EACH.map((name) => (name.startsWith(R) ? name : `-${name}`));

const CASES = {
  "claude-code": [
    {
      files: [
        ".claude/CLAUDE.md",
        ".claude/rules/a/b.md",
        "up/CLAUDE.md",
        `${S}/.claude/CLAUDE.md`,
        `${S}/CLAUDE.local.md`,
        `-${R}/AGENTS.md`,
      ],
      warns: [`${R}/AGENTS.md`],
    },
    { files: [".claude/CLAUDE.md", ...IN_EACH, `-${S}/.claude/rules/p.md:---\npaths: ["src/**"]\n---`] },
    { files: [`${S}/CLAUDE.md:@AGENTS.md`, `${S}/AGENTS.md`] },
    { files: [`${S}/CLAUDE.md:Read AGENTS.md first.`, `-${S}/AGENTS.md`] },
    { files: [`-${S}/claude.md`], warns: [`${S}/claude.md`] },
    {
      files: [
        `${S}/CLAUDE.md:See @a.md, @gone.md and @scope/package. \`@b.md\` <!-- @b.md -->\n\`\`\`\n@b.md\n\`\`\`\n@~/mine.md @../c.md`,
        `${S}/a.md`,
        `-${S}/b.md`,
        `-${R}/c.md`,
      ],
      warns: [`${S}/gone.md`, `${R}/c.md`],
    },
    {
      files: [`${S}/CLAUDE.md:@1.md`, ...[1, 2, 3, 4].map((n) => `${S}/${n}.md:@${n + 1}.md`), `-${S}/5.md`],
      warns: [`${S}/5.md`],
    },
    { settings: { claudeMdExcludes: ["**/up/CLAUDE.md"] }, files: ["-up/CLAUDE.md", `${R}/AGENTS.md`] },
    {
      settings: {
        pluginConfigs: { "agents-md@builtin": { options: { instructionFiles: "claude-md-and-agents-md" } } },
      },
      files: [`${R}/CLAUDE.md`, `${R}/AGENTS.md`],
    },
  ],
  codex: [
    { files: [".codex/AGENTS.md", ...UP_TO_REPOSITORY, `-${R}/CLAUDE.md`] },
    {
      files: [`${R}/AGENTS.override.md`, `-${R}/AGENTS.md`, `-${S}/agents.md`],
      warns: [`${R}/AGENTS.md`, `${S}/agents.md`],
    },
    {
      files: [
        `.codex/AGENTS.md:${filler(40_000)}`,
        `${R}/AGENTS.md:${filler(20_000)}`,
        `${S}/AGENTS.md:${filler(20_000)}`,
      ],
      warns: [`${S}/AGENTS.md`],
    },
    { files: [`${R}/AGENTS.md:${filler(33_000)}`, `-${S}/AGENTS.md`], warns: [`${R}/AGENTS.md`, `${S}/AGENTS.md`] },
    { settings: "project_doc_max_bytes = 65536", files: [`${R}/AGENTS.md:${filler(33_000)}`, `${S}/AGENTS.md`] },
    { files: [`-${R}/CLAUDE.md`], warns: [`${R}/CLAUDE.md`] },
    { settings: 'project_doc_fallback_filenames = ["CLAUDE.md"]', files: [`${R}/CLAUDE.md:@a.md`, `-${R}/a.md`] },
    {
      settings: `projects."HOME/${R}".trust_level = "untrusted"`,
      files: [`-${R}/AGENTS.md`],
      warns: [`${R}/AGENTS.md`],
    },
  ],
  "gemini-cli": [
    {
      files: [
        ".gemini/GEMINI.md",
        "-up/GEMINI.md",
        `${R}/GEMINI.md:@a.md @../b.md`,
        `${R}/a.md`,
        "-up/b.md",
        `-${R}/AGENTS.md`,
      ],
      warns: [`${R}/AGENTS.md`],
    },
    { settings: { context: { fileName: "AGENTS.md" } }, files: [`${R}/GEMINI.md`, `${R}/AGENTS.md`] },
  ],
  opencode: [
    { files: [".config/opencode/AGENTS.md", "-.claude/CLAUDE.md", ...UP_TO_REPOSITORY, `-${R}/CLAUDE.md`] },
    {
      settings: { instructions: ["docs/*.md", "absent.md"] },
      files: [".claude/CLAUDE.md", `${R}/CLAUDE.md`, `${R}/docs/a.md`],
    },
    { version: "2.2.5", files: IN_EACH },
    { version: "2.2.5", files: ["-.claude/CLAUDE.md", `-${R}/CLAUDE.md`], warns: [`${R}/CLAUDE.md`] },
  ],
  pi: [
    { files: [".pi/agent/CLAUDE.md", "up/AGENTS.md", `${R}/AGENTS.md`, `-${R}/CLAUDE.md`, `${S}/AGENTS.override.md`] },
  ],
};

export const WORKSPACE = S;
export const markOf = (name) => `Rule ${Buffer.from(name).toString("hex")}.`;

export const INSTRUCTION_CASES = Object.entries(CASES).flatMap(([agent, cases]) =>
  cases.map(({ files, warns = [], ...rest }, index) => {
    const entries = files.map((entry) => /^(-?)([^:]+):?(.*)$/s.exec(entry).slice(1));
    const textOf = (name, text) => (text.startsWith("---") ? `${text}\n${markOf(name)}` : `${markOf(name)}\n${text}`);
    return {
      ...rest,
      agent,
      number: index + 1,
      warns,
      texts: Object.fromEntries(entries.map(([, name, text]) => [name, textOf(name, text)])),
      loaded: entries.flatMap(([minus, name]) => (minus ? [] : name)).sort(),
    };
  }),
);

export const SETTINGS_FILES = {
  "claude-code": ".claude/settings.json",
  codex: ".codex/config.toml",
  "gemini-cli": ".gemini/settings.json",
  opencode: ".config/opencode/opencode.json",
};
