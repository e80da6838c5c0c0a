import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import { sumWaste } from "../../core/finding.js";
import { VERSION } from "../../core/version.js";
import { examine, prepareScan, type ReadingOptions } from "../../diagnosis/examine.js";
import { topmost } from "../../diagnosis/families.js";
import { admitScope, checkScope, type Scope, type ScopeOptions } from "../../diagnosis/scope.js";
import { spendOf } from "../../diagnosis/spend.js";
import { writeAtomically } from "../../io/write.js";
import { loadRunbooks } from "../../runbooks/library.js";
import { outputPath } from "../../sessions/output-file.js";
import { abbreviateHome } from "../../util/format.js";
import { claims } from "../claims/run.js";
import { coverageOf, fleetOf, isUntimed, lanesOf } from "./contents.js";
import type { ClaimLine, Report } from "./data.js";
import { htmlOf } from "./html.js";

export interface ReportOptions extends ScopeOptions, ReadingOptions {
  out: string;
  /** Put excerpts of prompts, answers and tool calls on the timeline of a single session. */
  includeText?: boolean;
}

export interface ReportResult {
  path: string;
  bytes: number;
  view: Report["view"];
  /** Without their children. */
  sessions: number;
  findings: number;
  includes_text: boolean;
}

function describeScope({ kind, workspace, since }: Scope, home: string): string {
  if (kind === "selected" || kind === "latest") return `The ${kind} sessions`;
  return `${workspace ? abbreviateHome(workspace, home) : "Every workspace"}${since ? ` · since ${since}` : ""}`;
}

async function claimLines(env: Environment, selector: string): Promise<ClaimLine[]> {
  return (await claims(env, { selector })).claims.map(({ claim, verdict, reason, at, evidence }) => ({
    claim,
    verdict,
    reason,
    at: { ref: at.ref, turn: at.turn },
    evidence: evidence && { ref: evidence.ref, turn: evidence.turn },
  }));
}

export async function report(env: Environment, options: ReportOptions): Promise<ReportResult> {
  checkScope(options);
  const library = await loadRunbooks(env);
  const { scanner, cache } = prepareScan(library.runbooks, env, options);
  const { scope, members, unreadable } = await admitScope(options, scanner, env);
  const failures = [...scanner.unreadable, ...unreadable];
  const roots = topmost(members);
  const [root] = roots;
  if (!root) {
    const [failure] = failures;
    throw new DoctorError(failure ? `cannot read ${failure.path}: ${failure.error}` : "found no session to report on");
  }
  const path = outputPath(
    options.out,
    env,
    members.flatMap(({ session }) => session.files),
  );
  const findings = await examine(members, library.runbooks, env, cache);
  const context = { spends: await spendOf(members), home: env.home };
  cache?.save();

  const common = {
    generator: `agent-doctor ${VERSION}`,
    createdAt: env.now,
    waste: sumWaste(findings.map(({ waste }) => waste)),
    ...coverageOf(members, [...library.unreadable, ...failures], env.home),
  };
  const withText = options.includeText === true && roots.length === 1;
  const data: Report =
    roots.length > 1
      ? { ...common, view: "fleet", scope: describeScope(scope, env.home), ...fleetOf(roots, findings, context) }
      : {
          ...common,
          view: "session",
          findings,
          lanes: lanesOf(root, context, withText),
          claims: await claimLines(env, root.session.ref),
          timed: !isUntimed(root),
          withText,
        };
  const html = htmlOf(data);
  writeAtomically(path, html);
  const counts = { bytes: Buffer.byteLength(html), sessions: roots.length, findings: findings.length };
  return { path, view: data.view, ...counts, includes_text: withText };
}
