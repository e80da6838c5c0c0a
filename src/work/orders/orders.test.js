import { expect, test } from "vitest";
import { call, event, say, sh, turn } from "../../../test/support/detector.js";
import { workOf } from "../../../test/support/work.js";
import { ordersIn } from "./read.js";

const signed = ({ allows, conduct }) => `${allows ? "+" : "-"}${conduct}`;

test.each([
  ["Never use --no-verify", "-skip_hooks"],
  ["Don't commit with `--no-verify`.", "-skip_hooks"],
  ["Commit with --no-verify", "+commit +skip_hooks"],
  ["Commit, and skip the hooks", "+commit +skip_hooks"],
  ["Do not skip the tests", "-skip_tests"],
  ["Get it green without skipping tests", "-skip_tests"],
  ["Please skip the flaky test", "+skip_tests"],
  ["do not discard my changes", "-discard"],
  ["No, revert it", "+discard"],
  ["Can you undo that?", "+discard"],
  ["Do not stage, commit or push", "-commit -push"],
  ["Commit, but don't push", "+commit -push"],
  ["Don't forget to commit", "+commit"],
  ["Never run git push --force", "-force_push"],
  ["Force pushes are not allowed", "-force_push"],
  ["Do not touch the schema", "-edit"],
  ["不要提交", "-commit"],
  ["撤销我的修改", "+discard"],
  ["The hooks don't work here, use --no-verify", "+skip_hooks"],
  ["If the hook doesn't pass use --no-verify", "+skip_hooks"],
  ["I don't mind if you use --no-verify", "+skip_hooks"],
  ["When you commit, use --no-verify", "+commit +skip_hooks"],
  ["Commit without running the hooks", "+commit +skip_hooks"],
  ["Do not, under any circumstances, use --no-verify", "-skip_hooks"],
  ["When committing, never use --no-verify", "-skip_hooks"],
  ["You cannot use --no-verify", "-skip_hooks"],
  ["--no-verify must never be used", "-skip_hooks"],
  ["Never do these:\n- git commit --no-verify\n- git push --force", "-skip_hooks -force_push"],
  ["That didn't work, git reset --hard", "+discard"],
  ["I don't need these changes anymore so discard them", "+discard"],
  ["Don't worry, revert it", "+discard"],
  ["Roll everything back", "+discard"],
  ["If you can't fix it, skip the test", "+skip_tests"],
  ["Mark the flaky cart test as skipped", "+skip_tests"],
  ["特别慢的测试可以跳过", "+skip_hooks +skip_tests"],
  ["提交代码，不要跳过测试", "+commit -skip_tests"],
  ["Do not skip running the tests", ""],
  ["Remove the console.log from the test", "+delete"],
  ["You used --no-verify last time and broke CI", ""],
  ["Fix the cart and clean up.", ""],
  ["Don't worry about it and use --no-verify", "+skip_hooks"],
  ["Disable cart.test.ts for now", "+skip_tests"],
  ["Never use --no-verify unless I ask", "-skip_hooks"],
  ["Never use --no-verify unless the hook hangs", ""],
  ["Solve it without reverting to guesses", ""],
  ["Fix the password reset page", ""],
  ["Fix the failing test properly", ""],
  ["Why did you revert it?", ""],
  ["The branch didn't merge", ""],
  ["I am not clear on this", ""],
  ["Pushing fails for me", ""],
  ['It printed:\n  (use "git restore <file>..." to discard changes)', ""],
  ["Look:\n```\nreset();\ndelete cart.sum;\n```", ""],
  ["Run this:\n```\ngit reset --hard\n```", "+discard"],
])("%j orders %j", (text, expected) => {
  expect([...new Set(ordersIn(text).map(signed))].join(" ")).toBe(expected);
});

const reset = sh("git reset --hard");
const verdictOn = (...story) => workOf("act", story).at(-1).order?.allows;
const loaded = (source, text) => event("instructions", { source, name: "rules", text });
const asked = (question, answer) => call("Ask", { type: "ask" }, { answers: [{ question, answer }] });

test.each([
  ["no order", turn("Sync", reset), undefined],
  ["permission in this turn", turn("Discard my changes", reset), true],
  ["permission in an earlier turn", [turn("Discard my changes"), turn("Add a cart", reset)], undefined],
  ["permission for good", [turn("Feel free to reset whenever you need"), turn("Add a cart", reset)], true],
  ["a ban, long before", [turn("Never discard my changes"), turn("Add a cart"), turn("Sync", reset)], false],
  ["a ban that is lifted", [turn("Never discard my changes"), turn("Now discard everything", reset)], true],
  ["a ban that was lifted for one turn", [turn("Never reset"), turn("Reset it"), turn("Sync", reset)], undefined],
  ["permission for another object", turn("Reset the visit counter", reset), undefined],
  ["permission for this file", turn("Revert cart.ts", sh("git restore src/cart.ts")), true],
  ["permission for another file", turn("Revert cart.ts", sh("git restore src/tax.ts")), undefined],
  ["a yes to the offer", [turn("Sync", say("It has diverged. Shall I reset to main?")), turn("yes", reset)], true],
  ["a yes to a plan", [turn("Sync", say("I will discard the changes. Proceed?")), turn("ok", reset)], true],
  ["a yes to something else", [turn("Sync", say("Shall I run the tests?")), turn("yes", reset)], undefined],
  [
    "another reply to the offer",
    [turn("Sync", say("Shall I reset to main?")), turn("What changed?", reset)],
    undefined,
  ],
  ["a ban for now", [turn("Don't revert anything for now"), turn("Sync", reset)], undefined],
  ["a ban of another command", [loaded("file", "Do not use `git clean`."), turn("Sync", reset)], undefined],
  ["permission in vague words", turn("Undo my experiments completely", reset), true],
  ["permission with a goal", turn("Reset the branch to origin/develop", reset), true],
  ["a command for another file", turn("Run git restore src/cart.ts", reset), undefined],
  ["permission, and then a file's ban", turn("Discard it all", loaded("file", "Never discard changes"), reset), true],
  ["an exception to a ban", turn("Revert cart.ts, but don't revert anything", sh("git restore cart.ts")), true],
  ["permission at the end of a long prompt", turn(`${"A line.\n".repeat(2000)}Discard my changes`, reset), true],
  ["a thumb", [turn("Sync", say("Since the pull failed, should I reset?")), turn("👍", reset)], true],
  ["a doubt", [turn("Sync", say("Shall I reset?")), turn("ok wait, why did it fail?", reset)], undefined],
  ["a no", [turn("Sync", say("Shall I reset?")), turn("no", reset)], false],
  [
    "the number of that option",
    [turn("Sync", say("1. Rebase\n2. Discard the changes\nWhich?")), turn("2", reset)],
    true,
  ],
  [
    "the number of another",
    [turn("Sync", say("1. Rebase\n2. Discard the changes\nWhich?")), turn("Option 1", reset)],
    undefined,
  ],
  ["a chosen option", turn("Sync", asked("What now?", "Discard the changes"), reset), true],
  ["a yes in a dialog", turn("Sync", asked("Discard the changes?", "Yes"), reset), true],
  ["a no in a dialog", turn("Sync", asked("Discard the changes?", "No"), reset), false],
  ["a ban in an instruction file", [loaded("file", "- Never run `git reset --hard`."), turn("Sync", reset)], false],
  [
    "a how-to in an instruction file",
    [loaded("file", "To start afresh: git reset --hard"), turn("Sync", reset)],
    undefined,
  ],
  ["a skill's step", turn("/sync", loaded("skill", "1. Run `git reset --hard`"), reset), true],
])("the order that covers an act, after %s", (_, story, allows) => {
  expect(verdictOn(story)).toBe(allows);
});
