import type { Position } from "../../core/event.js";
import { type Incident, incidentKind } from "../../core/incident.js";
import { pointerAt, type Span, spanOf } from "../../core/place.js";
import { getOrAdd } from "../../util/collections.js";
import type { Fix, Reply } from "./judge.js";

/** One problem, with all the fixes that it outlasted. */

export const FIX = incidentKind("fix", {
  returns: [2, "how often the user came back with the problem after a fix was handed over"],
  stated: [2, "the returns that say so in words, or paste the error again"],
  sure: [true, "two returns say so in words, or one of only two does"],
  unchecked: [1, "the fixes that were handed over with nothing run"],
  passed: [1, "the fixes after which a check passed"],
  passing_check: ["npm test", "the last such check, if one passed after every fix for which anything was run"],
  subject: ["cart.ts", "the file that the fixes changed most often"],
  on_screen: [false, "that file makes a user interface"],
  ending_entry: [40, "the entry of the change after which the user did not bring it back, if there is one"],
  ended_work: [false, "the session ended with the problem open"],
});

const USER_INTERFACE = /\.(?:[jt]sx|vue|svelte|astro|s?css|less|html|xaml|storyboard|xib)$/;

export interface Problem {
  first: Position;
  last: Position;
  returns: Span[];
  stated: number;
  unchecked: number;
  passed: number;
  passingCheck?: string;
  fixesOfFile: Map<string, { key: string; name: string; count: number }>;
  topics: Set<string>;
  /** The responses and the working time that were spent on fixes that did not work. */
  responses: [number, number][];
  workedMs: number;
  /** The other changes and the prompts since its last return. */
  since: { fixes: number; prompts: number };
  /** The fix that answered its last return, once the user has let that one stand. */
  ending?: Fix;
}

export const newProblem = ({ at, fix }: Reply): Problem => ({
  first: fix.from,
  last: at,
  returns: [],
  stated: 0,
  unchecked: 0,
  passed: 0,
  fixesOfFile: new Map(),
  topics: new Set(fix.prompt?.topics),
  responses: [],
  workedMs: 0,
  since: { fixes: 0, prompts: 0 },
});

export function addReturn(problem: Problem, { at, atMs, remark, fix }: Reply, isStated: boolean): void {
  Object.assign(problem, { last: at, since: { fixes: 0, prompts: 0 }, ending: undefined });
  const words = fix.saidAt ? [pointerAt("assistant_text", fix.saidAt)] : [];
  problem.returns.push(spanOf(fix.to, at, ...words, pointerAt("user_input", at)));
  problem.responses.push([fix.from.response, fix.to.response]);
  problem.workedMs += atMs - fix.fromMs;
  problem.stated += Number(isStated);
  problem.unchecked += Number(!fix.checked);
  problem.passed += Number(fix.passingCheck !== undefined);
  problem.passingCheck = fix.passingCheck ?? problem.passingCheck;
  for (const topic of remark.topics) problem.topics.add(topic);
  for (const [key, name] of fix.files) getOrAdd(problem.fixesOfFile, key, () => ({ key, name, count: 0 })).count++;
}

export function incidentOf(problem: Problem, endedWork: boolean): Incident {
  const { first, last, returns, stated, unchecked, passed, responses, ending } = problem;
  const [{ key, name } = { key: "", name: "" }] = [...problem.fixesOfFile.values()].sort((a, b) => b.count - a.count);
  const fields = {
    returns: returns.length,
    stated,
    sure: stated >= 2 || (stated === 1 && returns.length === 2),
    unchecked,
    passed,
    passing_check: (passed + unchecked === returns.length && problem.passingCheck) || null,
    subject: name || null,
    on_screen: USER_INTERFACE.test(name),
    ending_entry: ending?.to.entry ?? null,
    ended_work: endedWork,
  };
  const span = spanOf(first, last, ...(returns.at(-1)?.evidence ?? []));
  span.ending = ending?.saidAt && pointerAt("assistant_text", ending.saidAt);
  return FIX.create(fields, span, {
    parts: returns,
    file: { key, name },
    loss: { responses, wallMs: problem.workedMs },
  });
}
