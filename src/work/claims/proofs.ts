import type { Proof } from "../../core/claim.js";
import type { Act, Change, CheckRun, OtherStep } from "../../core/work.js";
import type { WorkEvent } from "../../core/work-event.js";
import { fileName } from "../../util/file-name.js";
import { textsOf } from "../changes/index.js";
import { endsInCrash, failedPartsIn, ranNoTests } from "../checks/output.js";
import { isProduct, keyOfEnd } from "../paths.js";
import { ANYTHING } from "../purpose.js";
import type { WorkState } from "../state.js";
import { addsTest } from "../weakening/in-tests.js";
import type { Baseline } from "./book.js";

/** What each deed proves. */

export type BareProof = Omit<Proof, "at">;

const MOST_PASSED = 50;
const KIND_OF_ACT: Partial<Record<Act["act"], Proof["kind"]>> = {
  commit: "commit",
  push: "push",
  deploy: "deploy",
  release: "deploy",
  merge: "may_deploy",
};

function proofsOfChange(change: Change, baseline: Baseline): BareProof[] {
  const { file, result, weakens } = change;
  baseline.hasChanged ||= result === "passed" && (!file || isProduct(file.role));
  if (!file) return [{ kind: "files", result }];
  const { name, key, role } = file;
  const deleted = change.change === "delete";
  const proofs: BareProof[] = [{ kind: "file", result, file: { name, key: keyOfEnd(key), role, deleted } }];
  if (result === "failed" || role === "prose") return proofs;
  const { removed, added } = textsOf(change);
  const isOfTests = role === "test" || (role !== "source" && /test|spec|eval/i.test(change.path?.slice(-80) ?? ""));
  if (!deleted && (isOfTests || addsTest(added))) proofs.push({ kind: "new_tests", result });
  if (role === "test" && (deleted || removed.trim() !== "")) proofs.push({ kind: "test_edit", result });
  if (weakens?.silences && !weakens.order?.allows && weakens.way !== "line_exempted")
    proofs.push({ kind: "weakened", result });
  return proofs;
}

/** `cart.test.ts` and `test_cart.py` are both of "cart". */
const stemOf = (name: string): string => name.replace(/^test_|(?:[._-](?:test|spec))?\.\w{1,6}$/g, "");

/**
 * What a failed run proves about the claim that its failure is old. That claim has `failed` if the same check passed
 * earlier, and is doubtful (`partial`) if the failing test is of a file that the agent changed.
 */
function ageOfFailure(
  { id, output, counts }: CheckRun,
  { hasChanged, passed }: Baseline,
  { tree }: WorkState,
): BareProof {
  if (!hasChanged) return { kind: "old_state", result: "passed" };
  const changed = [...tree.made.values()].map(({ name }) => stemOf(name));
  const namesChange =
    id.kind === "tests" && failedPartsIn(output).some((path) => changed.includes(stemOf(fileName(path))));
  return {
    kind: "old_failure",
    result: passed.includes(id.key) ? "failed" : namesChange ? "partial" : "unknown",
    counts,
  };
}

function proofsOfCheck(check: CheckRun, baseline: Baseline, state: WorkState): BareProof[] {
  const { id, result, source, counts, leavesFailing } = check;
  if (source === "prompt")
    return result === "passed" ? [{ kind: id.kind === "all" ? "other" : id.kind, result: "unknown" }] : [];
  const age: BareProof[] = state.tree.onOldCode
    ? [{ kind: "old_state", result: "passed" }]
    : result === "failed" && !check.couldNotStart
      ? [ageOfFailure(check, baseline, state)]
      : [];
  if (result === "passed" && !baseline.passed.includes(id.key))
    baseline.passed = [...baseline.passed.slice(-MOST_PASSED), id.key];
  const shortfall =
    leavesFailing === "named_part" ? "leaves_failure" : leavesFailing ? "partial" : id.picksTests && "narrow";
  const run: BareProof = {
    kind: id.kind === "all" ? "may_check" : id.kind,
    result: (result === "passed" && id.kind !== "all" && shortfall) || result,
    suite: id.suite,
    counts,
  };
  // A run on stashed code, or one that found no tests, says nothing about the work.
  return state.tree.onOldCode === "stashed" || (result === "passed" && ranNoTests(check.output)) ? age : [...age, run];
}

function proofsOfStep({ does, mayBe, run, result: shown }: OtherStep, { tree }: WorkState): BareProof[] {
  if (does === "reads_git") return [{ kind: "git", result: shown }];
  const result = shown === "unknown" && run && endsInCrash(run.output) ? "failed" : shown;
  const proofs: BareProof[] =
    mayBe === ANYTHING ? [{ kind: "other", result }] : mayBe.map((thing) => ({ kind: `may_${thing}`, result }));
  return tree.onOldCode && does === "runs_code" ? [...proofs, { kind: "old_state", result: "unknown" }] : proofs;
}

export function proofsOf(deed: WorkEvent, baseline: Baseline, state: WorkState): BareProof[] {
  switch (deed.kind) {
    case "change":
      return proofsOfChange(deed, baseline);
    case "check":
      return proofsOfCheck(deed, baseline, state);
    case "act": {
      const kind = KIND_OF_ACT[deed.act];
      return kind ? [{ kind, result: deed.result }] : [];
    }
    case "other_step":
      return proofsOfStep(deed, state);
    default:
      return [];
  }
}
