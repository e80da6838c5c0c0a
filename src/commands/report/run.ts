import type { Environment } from "../../core/environment.js";
import { DoctorError } from "../../core/errors.js";
import { sumWaste } from "../../core/finding.js";
import { VERSION } from "../../core/version.js";
import type { ReadingOptions, ScopeDiagnosis } from "../../diagnosis/diagnose.js";
import { diagnoseScope } from "../../diagnosis/diagnose.js";
import type { Scope, ScopeOptions } from "../../diagnosis/scope.js";
import { spendOf } from "../../diagnosis/spend.js";
import { topmost } from "../../sessions/relatives.js";
import { abbreviateHome } from "../../util/format.js";
import { claimsIn } from "../claims/run.js";
import { destinationOf, writeOutput } from "../kit/output.js";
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

function claimLines(diagnosis: ScopeDiagnosis, env: Environment): ClaimLine[] {
  return claimsIn(diagnosis, env).claims.map(({ claim, verdict, reason, at, evidence }) => ({
    claim,
    verdict,
    reason,
    at: { ref: at.ref, turn: at.turn },
    evidence: evidence && { ref: evidence.ref, turn: evidence.turn },
  }));
}

export async function report(env: Environment, options: ReportOptions): Promise<ReportResult> {
  const diagnosis = await diagnoseScope(options, env);
  const { scope, members, findings, unreadable } = diagnosis;
  const roots = topmost(members);
  const [root] = roots;
  if (!root) {
    const [failure] = diagnosis.unreadableLogs.concat(unreadable);
    throw new DoctorError(failure ? `cannot read ${failure.path}: ${failure.error}` : "found no session to report on");
  }
  const path = destinationOf(
    options.out,
    env,
    members.flatMap(({ session }) => session.files),
  );
  const context = { spends: await spendOf(members, env), home: env.home };

  const common = {
    generator: `agent-doctor ${VERSION}`,
    createdAt: env.now,
    waste: sumWaste(findings.map(({ waste }) => waste)),
    ...coverageOf(members, unreadable, env.home),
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
          claims: claimLines(diagnosis, env),
          timed: !isUntimed(root),
          withText,
        };
  const html = htmlOf(data);
  writeOutput(path, html);
  const counts = { bytes: Buffer.byteLength(html), sessions: roots.length, findings: findings.length };
  return { path, view: data.view, ...counts, includes_text: withText };
}
