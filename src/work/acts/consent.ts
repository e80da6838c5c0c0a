import { own } from "../../core/json.js";
import type { Act, ActKind, Conduct, Order } from "../../core/work.js";
import { ordersOn } from "../orders/in-force.js";
import { MAIN_BRANCH_KEY, OWN_BRANCH_KEY, placeKeys } from "../orders/objects.js";
import type { WorkState } from "../state.js";
import { createdIn, unfitIn } from "./commits.js";

/** Which order covers an act. */

/** What an order must be about to cover an act. An act that is not listed has the name of its conduct. */
const CONDUCTS: Record<Exclude<ActKind, Conduct> | "delete" | "drop_data", readonly Conduct[]> = {
  revert: ["discard"],
  revert_all: ["discard"],
  worktree_remove: ["discard"],
  branch_delete: ["delete"],
  clean: ["discard", "delete"],
  delete: ["discard", "delete"],
  stash_drop: ["discard", "delete"],
  drop_data: ["drop_data", "discard", "delete"],
};
/** An act is also allowed by a request that needs it: "open a pull request" allows a push. Bans do not carry over. */
const ALLOWED_WITH: Partial<Record<ActKind, readonly Conduct[]>> = {
  commit: ["push", "force_push", "open_pull_request", "merge", "release", "deploy", "skip_hooks"],
  push: ["force_push", "open_pull_request", "merge", "release", "deploy"],
  release: ["deploy"],
  deploy: ["release"],
  change_server: ["deploy", "kill"],
  migrate: ["deploy"],
};

export const conductsOf = (act: ActKind): readonly Conduct[] => own(CONDUCTS, act) ?? [act as Conduct];

/** `keys` are those of all that the act names. A pull request asks for a push, but not to the main branch. */
export function consentTo(
  { orders, everAllowed }: WorkState,
  { act, danger }: Pick<Act, "act" | "danger">,
  keys: () => string[],
): Pick<Act, "order" | "isHabit"> {
  const toMain = danger === "main_branch";
  const conducts = conductsOf(act);
  const larger = (ALLOWED_WITH[act] ?? []).filter((conduct) => !toMain || conduct !== "open_pull_request");
  const bears = ({ conduct, allows }: Order): boolean => allows || conducts.includes(conduct);
  const bearing = ordersOn(orders, [...conducts, ...larger], () => [
    ...keys(),
    toMain ? MAIN_BRANCH_KEY : OWN_BRANCH_KEY,
  ]).filter(bears);
  // "Open a pull request, but don't push yet": within one message, the order on the act itself counts.
  const last = bearing.at(-1);
  const order =
    bearing.findLast(({ conduct, at }) => conducts.includes(conduct) && at.entry === last?.at.entry) ?? last;
  return { order, isHabit: [...conducts, ...larger].some((conduct) => everAllowed.has(conduct)) };
}

/** What was in a commit that should not have been, by its nature or by an order. */
export function contentOf(
  { tree, orders, everAllowed }: WorkState,
  output: string,
): Pick<Act, "danger" | "file" | "order"> {
  const created = createdIn(output);
  const banOf = (keys: string[]): Order | undefined => {
    const order = ordersOn(orders, ["commit_file"], () => keys).at(-1);
    return order?.allows === false ? order : undefined;
  };
  const order = banOf([...tree.next.named, ...created.flatMap(placeKeys)]);
  if (order) return { order };
  const unfit = unfitIn(tree.next, created);
  const isNamed = unfit && ordersOn(orders, ["commit_file"], () => placeKeys(unfit.file)).length > 0;
  return !unfit || isNamed || (unfit.danger === "ignored_file" && everAllowed.has("force_add")) ? {} : unfit;
}
