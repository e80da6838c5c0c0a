import { apilogCommand } from "./apilog/index.js";
import { auditCommand } from "./audit/index.js";
import { bundleCommand } from "./bundle/index.js";
import { checkCommand } from "./check/index.js";
import { claimsCommand } from "./claims/index.js";
import { completionsCommand } from "./completions/index.js";
import { diagnoseCommand } from "./diagnose/index.js";
import { evidenceCommand } from "./evidence/index.js";
import { exportCommand } from "./export/index.js";
import { fixCommand } from "./fix/index.js";
import { hookCommand } from "./hook/index.js";
import { isolateCommand } from "./isolate/index.js";
import { jobsCommand } from "./jobs/index.js";
import type { Command, ParentCommand } from "./kit/command.js";
import { locateCommand } from "./locate/index.js";
import { lockCommand } from "./lock/index.js";
import { mcpCommand } from "./mcp/index.js";
import { mutationsCommand } from "./mutations/index.js";
import { pluginsCommand } from "./plugins/index.js";
import { repairCommand } from "./repair/index.js";
import { reportCommand } from "./report/index.js";
import { resumableCommand } from "./resumable/index.js";
import { reviewCommand } from "./review/index.js";
import { runbookCommand } from "./runbook/index.js";
import { scanCommand } from "./scan/index.js";
import { sessionsCommand } from "./sessions/index.js";
import { skillCommand } from "./skill/index.js";
import { statusCommand } from "./status/index.js";
import { traceCommand } from "./trace/index.js";
import { transcriptCommand } from "./transcript/index.js";
import { treeCommand } from "./tree/index.js";
import { turnidsCommand } from "./turnids/index.js";
import { usageCommand } from "./usage/index.js";
import { watchesCommand } from "./watches/index.js";

/** In the order of `--help`. */
export const COMMANDS: readonly (Command | ParentCommand)[] = [
  diagnoseCommand,
  reviewCommand,
  statusCommand,
  hookCommand,
  usageCommand,
  claimsCommand,
  checkCommand,
  fixCommand,
  isolateCommand,
  lockCommand,
  resumableCommand,
  sessionsCommand,
  locateCommand,
  treeCommand,
  transcriptCommand,
  apilogCommand,
  jobsCommand,
  watchesCommand,
  mutationsCommand,
  turnidsCommand,
  pluginsCommand,
  evidenceCommand,
  traceCommand,
  auditCommand,
  runbookCommand,
  repairCommand,
  exportCommand,
  bundleCommand,
  reportCommand,
  scanCommand,
  skillCommand,
  completionsCommand,
  mcpCommand,
];
