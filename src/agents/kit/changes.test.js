import { expect, test } from "vitest";
import { diffHunks, patchAction } from "./changes.js";

test("a diff gives the changed lines of each hunk, and where they start", () => {
  const diff = "--- a\n+++ a\n@@ -3,3 +3,3 @@ main\n keep\n--- a rule\n+b\n keep\n@@ -20 +20,2 @@\n+c\n";
  expect(diffHunks(diff)).toEqual([
    { removed: "-- a rule\n", added: "b\n", line: 4 },
    { removed: "", added: "c\n", line: 20 },
  ]);
});

test("a patch adds, updates, moves and deletes", () => {
  const patch = [
    ...["*** Begin Patch", "*** Add File: new.js", "+one", "+two"],
    ...["*** Update File: a.js", "-x", "+y", "@@ main", " keep", "-z", "*** End of File"],
    ...["*** Update File: b.js", "*** Move to: c.js", "@@", "+w", "*** Delete File: d.js", "*** End Patch"],
  ];
  expect(patchAction(patch.join("\n")).changes).toEqual([
    { path: "new.js", change: "create", whole: true, hunks: [{ removed: "", added: "one\ntwo\n" }] },
    {
      path: "a.js",
      change: "modify",
      hunks: [
        { removed: "x\n", added: "y\n" },
        { removed: "z\n", added: "" },
      ],
    },
    { path: "c.js", movedFrom: "b.js", change: "modify", hunks: [{ removed: "", added: "w\n" }] },
    { path: "d.js", change: "delete" },
  ]);
});
