import { fieldLines, fileHeading, notRecorded } from "../../terminal/fields.js";
import { oneLine } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { plural } from "../../util/format.js";
import type { MutationReport } from "./run.js";

export function renderMutations(report: MutationReport, style: Style): string[] {
  if (report.present === null) return [`client mutations are ${notRecorded(report.runtime)}`];
  const heading = fileHeading(report.session_id, "mutations", report.mutations_path, style);
  if (!report.present) return [...heading, "no store on disk: this session accepted no client mutations"];
  const item = (id: string, fields: Parameters<typeof fieldLines>[0]): string[] => [
    `  · ${oneLine(id)}`,
    ...fieldLines(fields, style, "    "),
  ];
  const rejected = report.journal.filter((record) => record.operation_state === "rejected").length;
  return [
    ...heading,
    `accepted turns: ${report.accepted_turns}  queue revision: ${report.queue_revision}`,
    `journal: ${plural(report.journal.length, "mutation")} (${rejected} rejected); one that is not here never arrived`,
    ...report.journal.flatMap((record) =>
      item(record.client_mutation_id, {
        method: record.method,
        operation: record.operation_state,
        execution: record.execution_state,
        turn: record.stable_turn_id,
        rejection: record.rejection_code && `${record.rejection_code} "${record.rejection_message ?? ""}"`,
      }),
    ),
    `input queue: ${plural(report.input_queue.length, "entry", "entries")}`,
    ...report.input_queue.flatMap((entry) =>
      item(entry.entry_id, { mutation: entry.client_mutation_id, items: entry.items }),
    ),
    ...(report.queue_held ? ["queue: held (parked by a Stop, waiting for the user)"] : []),
    ...(report.steering_held ? ["steering: held (parked by a Stop, waiting for the user)"] : []),
    `pending executions: ${report.pending_executions.length}`,
    ...report.pending_executions.flatMap(({ client_mutation_id, method, execution_state, turn_id, projection_state }) =>
      item(client_mutation_id, { method, execution: execution_state, turn: turn_id, projection: projection_state }),
    ),
  ];
}
