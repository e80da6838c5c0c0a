import { sumWaste } from "../../core/cost.js";
import type { Environment } from "../../core/environment.js";
import { DoctorError, FileError } from "../../core/errors.js";
import { VERSION } from "../../core/version.js";
import { diagnoseScope } from "../../diagnosis/diagnose.js";
import { ratesOfAll, responsesMadeBy } from "../../diagnosis/reading/billing.js";
import type { Scope, ScopeOptions } from "../../diagnosis/reading/scope.js";
import type { ReadingOptions } from "../../diagnosis/reading/sessions.js";
import { priceWarnings } from "../../prices/own-prices.js";
import { topmost } from "../../sessions/relatives.js";
import { abbreviateHome } from "../../util/format.js";
import { destinationOf, writeOutput } from "../kit/output.js";
import { coverageOf } from "./coverage.js";
import type { Report } from "./data.js";
import { fleetOf } from "./fleet.js";
import { htmlOf } from "./html.js";
import { detailOf } from "./session.js";

export interface ReportOptions extends ScopeOptions, ReadingOptions {
  out: string;
  /** Put excerpts of prompts, answers and tool calls on the timelines. */
  includeText?: boolean;
}

export interface ReportResult {
  path: string;
  bytes: number;
  view: Report["view"];
  /** The number of top-level sessions. */
  sessions: number;
  findings: number;
  includes_text: boolean;
  /** In a report on many sessions: how many with findings have no timeline, for lack of room. */
  timelines_left_out?: number;
  warnings?: string[];
}

function describeScope({ kind, workspace, since }: Scope, home: string): string {
  if (kind === "selected" || kind === "latest") return `The ${kind} sessions`;
  return `${workspace ? abbreviateHome(workspace, home) : "Every workspace"}${since ? ` · since ${since}` : ""}`;
}

export async function report(env: Environment, options: ReportOptions): Promise<ReportResult> {
  // The digest ranks a cause by the period before too.
  const diagnosis = await diagnoseScope({ ...options, withEarlier: true }, env);
  const { scope, members, findings, unreadable } = diagnosis;
  const roots = topmost(members);
  const [root, ...others] = roots;
  if (!root) {
    const [failure] = [...diagnosis.reading.unreadable, ...unreadable];
    throw failure
      ? new FileError("read", failure.path, failure.error)
      : new DoctorError("found no session to report on");
  }
  const path = destinationOf(
    options.out,
    env,
    members.flatMap(({ session }) => session.files),
  );
  const withText = options.includeText === true;
  const billed = await responsesMadeBy(members, options, env);
  const context = { env, withText, billed, ratesOf: await ratesOfAll(billed, options, env) };
  const warnings = await priceWarnings(env);
  const common = {
    generator: `agent-doctor ${VERSION}`,
    createdAt: env.now,
    withText,
    ...coverageOf(members, unreadable, env.home, warnings),
  };
  const write = async (data: Report, details = new Map<number, string>()): Promise<ReportResult> => {
    const bytes = await writeOutput(path, htmlOf(data, details));
    return {
      path,
      view: data.view,
      bytes,
      sessions: roots.length,
      findings: findings.length,
      includes_text: withText,
      warnings,
    };
  };
  if (others.length === 0) return write({ ...common, view: "session", ...detailOf(root, diagnosis, context) });

  const { details, ...fleet } = await fleetOf([root, ...others], diagnosis, context);
  const waste = sumWaste(findings.map((finding) => finding.waste));
  const result = await write(
    { ...common, view: "fleet", scope: describeScope(scope, env.home), waste, ...fleet },
    details,
  );
  const troubled = fleet.sessions.filter((line) => line.findings > 0).length;
  return { ...result, timelines_left_out: troubled - details.size };
}
