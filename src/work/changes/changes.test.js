import { expect, test } from "vitest";
import { call, read, replace, sh, turn } from "../../../test/support/detector.js";
import { workOf } from "../../../test/support/work.js";

const changesOf = (...steps) => workOf("change", turn("Go", ...steps));
const brief = ({ path, change = "written" }) => `${change} ${path?.replace("/work/shop/", "")}`;
const write = (path, text, more) =>
  call(
    "Write",
    { type: "edit", changes: [{ path, change: "create", whole: true, hunks: [{ removed: "", added: text }] }] },
    more,
  );

test.each([
  ["echo x > a.ts", ["written a.ts"]],
  ["cd web && sed -i 's/a/b/' src/a.ts ../b.ts", ["modify web/src/a.ts", "modify b.ts"]],
  ["(cd web && touch a.ts); touch b.ts", ["written web/a.ts", "written b.ts"]],
  ["D=web/src; echo x | tee -a $D/a.ts", ["written web/src/a.ts"]],
  ["mv a.ts lib/", ["delete a.ts", "written lib/a.ts"]],
  ["git -C web rm a.test.ts", ["delete web/a.test.ts"]],
  ["git rm --cached a.ts", []],
  ["npm install left-pad", ["modify package.json"]],
  ["sed -i 's/a/b/' src/*.ts", ["modify undefined"]],
  ["ssh web 'echo x > a.ts'", []],
  ["grep x a.ts 2>/dev/null", []],
])("`%s` changes %j", (command, expected) => {
  expect(changesOf(sh(command)).map(brief)).toEqual(expected);
});

test("a command starts in its call's folder, in any shell", () => {
  const action = {
    type: "shell",
    dialect: "powershell",
    cwd: "C:\\shop",
    command: "Set-Location web; Remove-Item src\\a.ts",
  };
  expect(changesOf(call("PowerShell", action)).map(brief)).toEqual(["delete /c/shop/web/src/a.ts"]);
});

test.each([
  ["an edit, without the lines that stay", replace("a.ts", "one\ntwo\nend", "one\n2\nend"), "two", "2"],
  ["sed", sh("sed -i 's/it(/it.skip(/' a.test.ts"), "it(", "it.skip("],
  ["a here-document", sh("cat > a.ts <<'E'\nnew\nE"), "", "new\n"],
])("the lines of %s", (_, step, removed, added) => {
  expect(changesOf(step)[0].hunks).toMatchObject([{ removed, added }]);
});

test("the log's own patch counts before what the call spells", () => {
  const changes = [{ path: "a.ts", change: "modify", hunks: [{ removed: "old\n", added: "new\n", line: 7 }] }];
  const [patched, blind] = changesOf(write("a.ts", "kept\nnew\n", { changes }), write("b.ts", "new\n"));
  expect(patched).toMatchObject({
    how: "write",
    change: "modify",
    hidesOldText: false,
    hunks: [{ removed: "old", added: "new", line: 7 }],
  });
  expect(blind).toMatchObject({ how: "write", hidesOldText: true });
});

test("files of one name are told apart, and each knows whether it had been read", () => {
  const [web, api] = changesOf(read("/work/shop/web/index.ts"), write("web/index.ts", ""), write("api/index.ts", ""));
  expect([web.wasRead, api.wasRead]).toEqual([true, false]);
  expect(web.file.key).not.toBe(api.file.key);
});

test.each([
  ["src/cart.ts", "source"],
  ["src/build/plan.ts", "source"],
  ["tests/cart.py", "test"],
  ["web/tsconfig.json", "check_settings"],
  ["README.md", "prose"],
  ["web/dist/app.js", "generated"],
  ["/tmp/try.py", "scratch"],
  ["site.css", "other"],
])("the role of %s is %s", (path, role) => {
  expect(changesOf(write(path, ""))[0].file.role).toBe(role);
});
