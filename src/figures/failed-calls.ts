import type { Fold } from "../core/fold.js";
import { hasFailed } from "../work/failure.js";

export const failedCallsFold: Fold<{ count: number }, number> = {
  start: () => ({ count: 0 }),
  on: {
    tool_result(state, result) {
      if (!result.call?.nested && hasFailed(result)) state.count++;
    },
  },
  finish: ({ count }) => count,
};
