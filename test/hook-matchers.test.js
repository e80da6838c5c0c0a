import { expect, test } from "vitest";
import { reportOn } from "./support/check.js";
import { json, put, tempDir } from "./support/cli.js";
import { groupsFor, HOOK_FILES, MATCHER_CASES } from "./support/matcher-cases.js";

test.each(MATCHER_CASES)("$agent: check names the $event hooks that never fire, and no others", async (one) => {
  const matchers = [...one.fires, ...one.never, ...one.elsewhere];
  const { checks } = await reportOn(one.agent, {
    [HOOK_FILES[one.agent]]: { hooks: { [one.event]: groupsFor(matchers) } },
  });
  const { items } = checks.find(({ layer }) => layer === "hooks");
  expect(matchers.filter((_, index) => items[index].validation !== "ok")).toEqual(one.never);
});

test("a matcher that could run for ever is not tried", async () => {
  const hooks = { PreToolUse: groupsFor(["(((.*)*)*)*!", `${".*".repeat(60)}!`]) };
  expect((await reportOn("claude-code", { ".claude/settings.json": { hooks } })).statuses("hooks")[0]).toBe("ok");
});

test("a permission rule as a matcher is a finding, unless hooks are switched off", async () => {
  const home = tempDir();
  const findingsWith = async (more) => {
    put(`${home}/.claude/settings.json`, [{ hooks: { PreToolUse: groupsFor(["Bash(git push:*)"]) }, ...more }]);
    return (await json(home, ["diagnose", "--all"])).findings;
  };
  expect(await findingsWith({})).toMatchObject([
    {
      category: "config_invalid",
      title: "A hook can never fire",
      nextAction: expect.stringContaining('Match Bash alone, and put the rule in the hook\'s "if"'),
    },
  ]);
  expect(await findingsWith({ disableAllHooks: true })).toEqual([]);
});

test("the remedy names a matcher for all that was meant", async () => {
  const hooks = { PreToolUse: groupsFor(["edit|write"]) };
  const { checks } = await reportOn("claude-code", { ".claude/settings.json": { hooks } });
  expect(checks.find(({ layer }) => layer === "hooks").items[0].validation).toContain('Use the matcher "Edit|Write".');
});
