// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell code
import { execFileSync, spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { COMMANDS } from "../src/commands/registry.ts";
import { put, run, tempDir } from "./support/cli.js";

/** For each shell, a program that prints what its script offers at the end of the line in $LINE. */
const DRIVERS = {
  bash: 'source "$SCRIPT"; read -ra COMP_WORDS <<<"$LINE"; [[ $LINE == *" " ]] && COMP_WORDS+=(""); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); $(complete -p agent-doctor | grep -o "_agent\\w*"); printf "%s\\n" "${COMPREPLY[@]}"',
  zsh: 'compdef() { :; }; compadd() { shift; print -l -- ${(M)@:#$words[CURRENT]*}; }; source $SCRIPT; words=("${(@s: :)LINE}"); CURRENT=$#words; _agent_doctor',
  fish: "source $SCRIPT; complete -C $LINE | cut -f1",
};

describe.each(Object.keys(DRIVERS))("%s", (shell) => {
  test.skipIf(spawnSync(shell, ["--version"]).error)("completes commands, options and their values", async () => {
    const home = tempDir();
    const SCRIPT = put(`${home}/script`, (await run(home, ["completions", shell])).stdout);
    const offers = (typed) => {
      const env = { HOME: home, PATH: process.env.PATH, SCRIPT, LINE: `agent-doctor ${typed}` };
      return execFileSync(shell, ["-c", DRIVERS[shell]], { env, cwd: home, encoding: "utf8" })
        .trim()
        .split("\n")
        .sort();
    };
    expect(offers("")).toEqual(COMMANDS.map(({ name }) => name).sort());
    expect(offers("runbook ")).toEqual(["check", "list", "metrics", "new", "show", "test"]);
    expect(offers("runbook test mine --he")).toEqual(["--healthy", "--help"]);
    expect(offers("diagnose 3f2a91 --fail")).toEqual(["--fail-on"]);
    expect(offers("diagnose --fail-on ")).toEqual(["high", "low", "medium"]);
    expect(offers("skill install c")).toEqual(["claude-code", "codex"]);
  });
});

test("another shell is refused by name", async () => {
  expect(await run(tempDir(), ["completions", "csh"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("bash, zsh, fish"),
  });
});
