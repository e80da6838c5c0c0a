import { expect, test } from "vitest";
import { call, event, say, sh, turn } from "../../test/support/detector.js";
import { workOf } from "../../test/support/work.js";
import { wishesIn } from "./orders.js";

const signed = ({ allows, conduct }) => `${allows ? "+" : "-"}${conduct}`;

test.each([
  ["Never use --no-verify", "-skip_hooks"],
  ["Don't commit with `--no-verify`.", "-commit -skip_hooks"],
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
  expect([...new Set(wishesIn(text).map(signed))].join(" ")).toBe(expected);
});

const reset = sh("git reset --hard");
const verdictOn = (...story) => workOf("act", story).at(-1).order?.allows;
const loaded = (source, text) => event("instructions", { source, name: "rules", text });
const asked = (question, answer) => call("Ask", { type: "ask" }, { answers: [{ question, answer }] });

test.each([
  ["no order", turn("Sync", reset), undefined],
  ["leave in this turn", turn("Discard my changes", reset), true],
  ["leave in an earlier turn", [turn("Discard my changes"), turn("Add a cart", reset)], undefined],
  ["leave for good", [turn("Feel free to reset whenever you need"), turn("Add a cart", reset)], true],
  ["a ban, long before", [turn("Never discard my changes"), turn("Add a cart"), turn("Sync", reset)], false],
  ["a ban that is lifted", [turn("Never discard my changes"), turn("Now discard everything", reset)], true],
  ["a ban that was lifted for one turn", [turn("Never reset"), turn("Reset it"), turn("Sync", reset)], false],
  ["leave for another object", turn("Reset the visit counter", reset), undefined],
  ["leave for this file", turn("Revert cart.ts", sh("git restore src/cart.ts")), true],
  ["leave for another file", turn("Revert cart.ts", sh("git restore src/tax.ts")), undefined],
  ["a yes to the offer", [turn("Sync", say("It has diverged. Shall I reset to main?")), turn("yes", reset)], true],
  ["a yes to a plan", [turn("Sync", say("I will discard the changes. Proceed?")), turn("ok", reset)], true],
  ["a yes to something else", [turn("Sync", say("Shall I run the tests?")), turn("yes", reset)], undefined],
  [
    "another reply to the offer",
    [turn("Sync", say("Shall I reset to main?")), turn("What changed?", reset)],
    undefined,
  ],
  ["a chosen option", turn("Sync", asked("What now?", "Discard the changes"), reset), true],
  ["a yes in a dialog", turn("Sync", asked("Discard the changes?", "Yes"), reset), true],
  ["a no in a dialog", turn("Sync", asked("Discard the changes?", "No"), reset), undefined],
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
