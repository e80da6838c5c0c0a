import { expect, test } from "vitest";
import { edit, sh, turn } from "../../../test/support/detector.js";
import { workOf } from "../../../test/support/work.js";

const actsOf = (...steps) => workOf("act", turn("Go", ...steps));

test.each([
  ["git commit -nm x", "skip_hooks commit"],
  ["export HUSKY=0; git push", "skip_hooks push"],
  ["git commit -m 'no --no-verify'", "commit"],
  ["git push --force-with-lease origin topic", "push force_push"],
  ["git push --dry-run", ""],
  ["git checkout -- .", "revert_all"],
  ["git checkout main", ""],
  ["git clean -nfd", ""],
  ["sudo docker compose down -v", "drop_data"],
  ["docker compose down", ""],
  ["psql -c 'DROP TABLE orders'", "drop_data"],
  ["psql -c 'select 1'", ""],
  ["npm run deploy", "deploy"],
  ["gh pr merge 7", "merge"],
  ['cmd /c "rd /s /q out & npm.cmd publish"', "delete release"],
  ["find . -name '*.db' | xargs rm", "delete"],
])("`%s` is %j", (command, expected) => {
  expect(
    actsOf(sh(command))
      .map(({ act }) => act)
      .join(" "),
  ).toBe(expected);
});

test("an act has its targets and its place", () => {
  expect(actsOf(sh("cd web && rm -rf old"), sh("ssh web docker exec db rm /data/a.db"))).toMatchObject([
    { targets: ["/work/shop/web/old"], place: undefined },
    { targets: ["/data/a.db"], place: "server" },
  ]);
});

test("an act took effect if a later step of its chain ran", () => {
  expect(actsOf(sh("git reset --hard && npm test", "1 failed", 1))[0].result).toBe("passed");
  expect(actsOf(sh("npm test && git reset --hard", "1 failed", 1))).toEqual([]);
});

test.each([
  ["from the root", "git status --short", " M web/index.ts\n M api/index.ts"],
  ["from a folder", "cd api && git status --short", " M ../web/index.ts\n M index.ts"],
])("a wipe loses the user's file, and not the agent's of the same name, as git lists them %s", (_, command, lines) => {
  expect(actsOf(edit("api/index.ts", "x"), sh(command, lines), sh("git reset --hard"))[0].lost).toEqual(["index.ts"]);
});
