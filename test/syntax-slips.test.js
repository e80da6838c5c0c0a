import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { json, put, run, tempDir } from "./support/cli.js";

/** Each row has a text, the words of its cause, and the mended text if only one thing can have been meant. */
const JSON_SLIPS = [
  ['{"a": "D:\\dev\\new\\tools"}', "backslash", '{"a": "D:\\\\dev\\\\new\\\\tools"}'],
  [
    '{"a": "node \\"C:\\users\\me.js\\"", "b": "x\\n"}',
    "backslash",
    '{"a": "node \\"C:\\\\users\\\\me.js\\"", "b": "x\\n"}',
  ],
  ['{"a": "C:\\\\Users\\me\\bin"}', "backslash", '{"a": "C:\\\\Users\\\\me\\\\bin"}'],
  ['{"a": "C:\\Program Files\\nodejs\\node.exe"}', "backslash", '{"a": "C:\\\\Program Files\\\\nodejs\\\\node.exe"}'],
  ['{"a": "C:\\tools\\new", "b": "C:\\Users"}', "backslash", '{"a": "C:\\\\tools\\\\new", "b": "C:\\\\Users"}'],
  ['{"a": "C:\\Users\\x.exe && printf \'done\\n\'"}', "backslash"],
  ['{"a": "node C:\\tools\\bin.js"}', "on line 1, the single backslashes"],
  ['{"a": flase}', "text that is not in"],
  ['{"a": Infinity}', "text that is not in"],
  ['{"cleanupPeriodDays": forever}', "text that is not in"],
  ['{"a": "b";\n"c": 1}', "a semicolon"],
  ['{"a": true;\n"c": 1}', "a semicolon"],
  ['{"a": [1, ...]}', "three dots"],
  ['{"a": 090}', "starts with a zero"],
  ['{"a": "grep \\.py$"}', "backslash", '{"a": "grep \\\\.py$"}'],
  ['{"a": "one\\n\\d"}', "backslash"],
  ['{"a": "\\\\host\\share"}', "backslash"],
  ['{\n"a": "C:\\temp\\"\n}', "backslash hides"],
  ["{“a”: “b c”}", "curly quotes", '{"a": "b c"}'],
  ['{"a”: "b"}', "curly quotes", '{"a": "b"}'],
  ['{"a": "say “hi”",}', "trailing comma", '{"a": "say “hi”"}'],
  ["{'a': 'b'}", "single quotes", '{"a": "b"}'],
  ['{a: "b"}', "a key that is not in", '{"a": "b"}'],
  ['{"a": opus-5}', "text that is not in", '{"a": "opus-5"}'],
  ['{"a": yes}', "text that is not in"],
  ['{"a": True}', "capital letter", '{"a": true}'],
  ['{\u00A0"a": 1}', "no-break", '{ "a": 1}'],
  ['{"a": "say "hi""}', "quote inside a string"],
  ['{"a": 1}\n{"b": 1}', "more after"],
  ["{\n<<<<<<< HEAD\n}", "merge conflict"],
  ["```json\n{}\n```", "fence"],
];
const TOML_SLIPS = [
  ['a = ["-File", "D:\\dev\\new.ps1"]\r\n', "backslash", 'a = ["-File", "D:\\\\dev\\\\new.ps1"]\r\n'],
  ['[a."C:\\Users\\me"]\n', "backslash", '[a."C:\\\\Users\\\\me"]\n'],
  ['a = "C:\\temp\\"\n', "backslash hides"],
  ['a = "Work in C:\\Users\\me\\proj.\\nAlways run tests.\\n"\n', "backslash"],
  ['a = "C:\\Users\\me is home\\nso stay there"\n', "backslash"],
  ['a = ["C:\\tools\\new.js", "C:\\Users"]\n', "backslash", 'a = ["C:\\\\tools\\\\new.js", "C:\\\\Users"]\n'],
  ["a = ture\n", "text that is not in"],
  ['[mcp_servers.a]\ncommand = "x"\nargs = npx\n', "text that is not in"],
  ['a = "b";\n', "a semicolon"],
  ["a = 090\n", "starts with a zero"],
  ["a = “b”\n", "curly quotes", 'a = "b"\n'],
  ['a = "b”\n', "curly quotes", 'a = "b"\n'],
  ["a = gpt-5.5 # mine\r\n", "text that is not in", 'a = "gpt-5.5" # mine\r\n'],
  ["a = b # the “best”\n", "text that is not in", 'a = "b" # the “best”\n'],
  ["a = two words\n", "text that is not in"],
  ["a = 200k\n", "text that is not in"],
  ["a = False\n", "capital letter", "a = false\n"],
  ["a = 1\nb = 2\na = 1\n", "key is defined twice", "a = 1\nb = 2\n"],
  ["a = 1\na = 2\n", "key is defined twice"],
  ["[a]\nb = 1\n\n[a]\nb = 1\n# on c\n[c]\n", "table is defined twice", "[a]\nb = 1\n\n# on c\n[c]\n"],
  ["[a]\nb = 1\n[a]\nc = 1\n", "table is defined twice"],
  ['a = { "b": "c" }\n', "colon in place", 'a = { "b" = "c" }\n'],
  ['a = ["b" "c"]\n', "comma", 'a = ["b", "c"]\n'],
  ['a = [\r\n  "b"\r\n  "c"\r\n]\r\n', "comma", 'a = [\r\n  "b",\r\n  "c"\r\n]\r\n'],
  ['a = "b",\n', "trailing comma", 'a = "b"\n'],
  ["// why\n", "comment", "# why\n"],
  ["[a./home/me]\n", "header"],
  ["a =\n", "value is missing"],
  ['{\n"a": 1}', "JSON in a TOML file"],
];

describe.each([
  ["claude-code", ".claude/settings.json", JSON_SLIPS],
  ["codex", ".codex/config.toml", TOML_SLIPS],
])("%s", (agent, name, slips) => {
  test.each(slips.map(([text, cause, mended = text]) => [text, cause, mended]))(
    "%j: %s",
    async (text, cause, mended) => {
      const home = tempDir();
      const file = put(`${home}/${name}`, text);
      const { checks } = (await json(home, ["check", agent])).runtimes[0];
      const { detail, next, command } = checks.find(({ layer }) => layer === "settings");
      expect(detail).toContain(cause);
      expect(next).not.toMatch(/^Edit the file/);
      expect(command !== undefined).toBe(mended !== text);
      await json(home, ["fix", agent, "--apply"]);
      expect(fs.readFileSync(file, "utf8")).toBe(mended);
    },
  );
});

test("the finding has the mend, and the line of the first definition", async () => {
  const home = tempDir();
  put(`${home}/.codex/config.toml`, "[a]\nb = 1\nb = 2\n");
  const [{ nextAction }] = (await json(home, ["diagnose", "--all"])).findings;
  expect(nextAction).toContain("The first is on line 2. Keep the one that you mean");
});

test.each([
  [".codex/config.toml", "db = velvet-otter-parade\n"],
  [".codex/config.toml", "url = https://velvet-otter-parade:x@host\n"],
  [".codex/config.toml", "db = “velvet-otter-parade”\n"],
  [".claude/settings.json", '{"db”: "velvet-otter-parade"}'],
  [".claude/settings.json", "{db: 'velvet-otter-parade'}"],
])("the diff for %s hides the value in %j", async (name, text) => {
  const home = tempDir();
  put(`${home}/${name}`, text);
  const { stdout } = await run(home, ["fix"]);
  expect(stdout).toContain("[hidden]");
  expect(stdout).not.toContain("otter");
});

test("a path that parses with the wrong meaning is mended, and the preview says what changes", async () => {
  const home = tempDir();
  const sound = `b = 'C:\\tools' # "C:\\new"\nc = "Plan A:\\nwait"\ne = "c:\\\\one\\nc:\\\\two"\nd = "C:\\\\tools\\\\bin"\n`;
  const file = put(`${home}/.codex/config.toml`, `${sound}a = "C:\\tools\\new"\n`);
  expect((await run(home, ["check", "codex"])).stdout).toMatch(/on\s+line\s+5/);
  const { fixes, manual } = await json(home, ["fix", "--apply"]);
  expect(fixes[0].diff).toContain(
    '-a = "[hidden, with single backslashes]"\n+a = "[hidden, with doubled backslashes]"',
  );
  expect([fs.readFileSync(file, "utf8"), manual]).toEqual([`${sound}a = "C:\\\\tools\\\\new"\n`, []]);
});
