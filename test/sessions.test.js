import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { json, put, ROOT, run, tempDir } from "./support/cli.js";
import { AGENTS, addSession, ask, edit, homeTelling, read, say, sh, times, UUID } from "./support/sessions.js";

const idsIn = async (home, ...args) =>
  (await json(home, ["sessions", ...args])).sessions.map(({ session_id }) => session_id);

function history() {
  const home = tempDir();
  addSession(
    home,
    "cart",
    [ask("Mend the Größe of the cart."), edit("/work/shop/src/cart.ts", "x"), say()],
    "/work/shop",
    1,
  );
  const loop = times(3, () => sh('git commit -m "two words"', "fatal: no walrus", 1));
  const log = addSession(home, "loop", [ask("Commit it."), ...loop, say()], "/work/shop", 2);
  fs.appendFileSync(
    log,
    `${JSON.stringify({ type: "custom-title", customTitle: "Release work", sessionId: "loop" })}\n`,
  );
  addSession(home, "talk", [ask("Is git commit safe for src/cart.ts?"), say()], "/work/shop", 3);
  return home;
}

test("sessions come in the order of their logs' times, with a title and their worst finding", async () => {
  const home = history();
  expect((await json(home, ["sessions"])).sessions).toMatchObject([
    { session_id: "cart", title: null, worst_finding: null },
    { session_id: "loop", title: "Release work", worst_finding: { severity: "high", category: "error_loop" } },
    { session_id: "talk" },
  ]);
  expect(await json(home, ["sessions", "--limit", "1"])).toMatchObject({
    sessions: [{ session_id: "cart" }],
    elided: 2,
  });
  expect((await run(home, ["sessions"])).stdout).toMatch(/Mend the Größe.*Release work\n +HIGH +A call keeps failing/s);
  expect((await run(home, ["sessions", "--no-quotes"])).stdout).not.toContain("Mend");
  expect((await json(home, ["sessions", "--quotes"])).sessions[0].title).toBe("Mend the Größe of the cart.");
});

test("Codex's name for a session is the last in its index", async () => {
  const home = homeTelling([ask(), say()], ["codex"]);
  put(
    `${home}/.codex/session_index.jsonl`,
    ["First", "Second"].map((thread_name) => ({ id: UUID, thread_name })),
  );
  expect((await json(home, ["sessions"])).sessions[0].title).toBe("Second");
});

test.each([
  [["--file", "cart.ts"], ["cart"]],
  [["--file", "./src/cart.ts"], ["cart"]],
  [["--file", "/work/shop/src/cart.ts"], ["cart"]],
  [["--file", "art.ts"], []],
  [["--workspace", "/work", "--file", "cart.ts"], ["cart"]],
  [["--workspace", "/work/sho"], []],
  [["--command", "GIT commit"], ["loop"]],
  [["--command", '-m "two words"'], ["loop"]],
  [
    ["--text", "git commit"],
    ["loop", "talk"],
  ],
  [["--text", "größe"], ["cart"]],
  [["--text", "parentUuid"], []],
  [["--text", "walrus", "--command", "commit"], ["loop"]],
  [["--text", "safe", "--command", "commit"], []],
])("%j finds %j", async (args, ids) => {
  expect(await idsIn(history(), ...args)).toEqual(ids);
});

describe("--file", () => {
  const finds = async (step, file, workspace = "/work/shop") => {
    const home = tempDir();
    const inHome = (text) => text.replace("<home>", home);
    addSession(home, "one", [ask(), step.file ? read(inHome(step.file)) : step, say()], workspace);
    return (await idsIn(home, "--file", inHome(file))).length === 1;
  };

  test.each([
    ["cat Makefile", "Makefile"],
    ["git add configure", "configure"],
    ["for f in NOTES TODO; do wc -l $f; done", "TODO"],
    ["diff <(sort AUTHORS) b", "AUTHORS"],
    ["rg --regexp=MIT COPYING", "COPYING"],
    ["grep Procfile Procfile", "Procfile"],
    ["git -C web add a.ts", "web/a.ts"],
    ["bash deploy", "deploy"],
    ["echo A=1 >> .env", "/work/shop/.env"],
    ["sed -i s/a/b/ src/café.ts", "src/cafe\u0301.ts"],
    ["cat 'docs/My Notes.md'", "My Notes.md"],
    ["cat docs/My\\ Notes.md", "docs/My Notes.md"],
    ["cat 'app/[id]/page.tsx'", "shop/app/[id]/page.tsx"],
    ["wc -l < 目次", "目次"],
    ["rm -- -rf", "-rf"],
    ["./bin/setup --fast", "bin/setup"],
    ["docker build --file=Containerfile .", "Containerfile"],
    ["git show HEAD:LICENSE", "LICENSE"],
    ["pytest tests/a.py::test_b", "tests/a.py"],
    ["cd src && cat cart.ts", "/work/shop/src/cart.ts"],
    ["cat ../lib/x.py", "/work/lib/x.py"],
    ["cat ~/.zshrc", "<home>/.zshrc"],
    ['cat "$HOME/.zshrc"', "~/.zshrc"],
  ])("finds `%s` by %s", async (command, file) => {
    expect(await finds(sh(command), file)).toBe(true);
  });

  test.each([
    ["npm run build", "build"],
    ["git status", "status"],
    ["echo Makefile", "Makefile"],
    ["grep -n TODO cart.ts", "TODO"],
    ["cat .env.local", ".env"],
    ["cat /etc/hosts", "/work/shop/etc/hosts"],
  ])("does not find `%s` by %s", async (command, file) => {
    expect(await finds(sh(command), file)).toBe(false);
  });

  test("takes ~ for the home folder, and either slash on Windows", async () => {
    expect(await finds(read("<home>/lib/x.py"), "~/lib/x.py")).toBe(true);
    expect(await finds(sh("Get-Content src\\cart.ts"), "c:/shop/src/cart.ts", "C:\\shop")).toBe(true);
  });
});

test("every search works for every agent", async () => {
  const home = homeTelling([ask("Ship the otter."), edit("/work/shop/a.ts", "x"), sh("npm publish"), say()]);
  for (const args of [
    ["--file", "a.ts"],
    ["--command", "npm publish"],
    ["--text", "otter"],
  ])
    expect(await idsIn(home, ...args), args[0]).toHaveLength(AGENTS.length);
});

test.each(["claims", "lock", "transcript", "tree"])("%s takes the session that runs it", async (command) => {
  const home = homeTelling([ask(), say()], ["codex"]);
  expect((await run(home, [command, "--json"], { env: { CODEX_THREAD_ID: UUID } })).stdout).toContain(UUID);
  expect((await run(home, [command])).status).not.toBe(0);
});

test.each(["--text", "--command", "--file", "--workspace"])(
  "an empty %s is wrong usage, and no match for all",
  async (flag) => {
    expect(await run(history(), ["sessions", flag, ""])).toMatchObject({
      status: 2,
      stderr: `agent-doctor: ${flag} is empty\n`,
    });
  },
);

test("--workspace takes a Windows path on any system, and the root folder", async () => {
  const home = history();
  addSession(home, "win", [ask(), say()], "C:\\Users\\dev\\shop\\web");
  for (const folder of ["C:\\Users\\dev\\shop", "c:/users/dev/shop/"]) {
    expect(await idsIn(home, "--workspace", folder)).toEqual(["win"]);
    expect((await json(home, ["diagnose", "--workspace", folder])).totals.sessions).toBe(1);
  }
  expect(await idsIn(home, "--workspace", "C:\\Users\\dev\\sho")).toEqual([]);
  expect(await idsIn(home, "--workspace", "/")).toEqual(["cart", "loop", "talk"]);
});

test("the model's answers are counted as responses", async () => {
  const { stdout } = await run(tempDir(), ["sessions", "--file", "cart.ts", "--state-dir", `${ROOT}/examples`]);
  expect(stdout).toContain("10 responses");
});
