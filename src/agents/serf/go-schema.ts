import type { Coverage } from "../../core/coverage.js";
import type { EventSink } from "../../core/event.js";
import type { Session } from "../../core/session.js";

/** What serf's own doctor prints, under its names. The commands that took its place print the same. */

/** Stored state that the agent refuses to resume. */
export interface StateFailure {
  code: string;
  detail: string;
}

export interface SessionPaths {
  api_log_path: string;
  meta_path: string;
  jobs_path: string;
  delegates_path?: string;
  mutations_path: string;
}

export interface SessionDescription {
  started_at: string | null;
  last_activity: string | null;
  models: string[];
  turn_count: number;
  is_subagent: boolean;
  parent_session_id?: string;
  delegate_count: number;
  observer_count: number;
  outcome: string;
  workspace?: string;
  failures?: StateFailure[];
  coverage: Coverage;
}

export interface JobRecord {
  job_id: string;
  type?: string;
  status: string;
  reason?: string;
  exit_code?: number;
  output_bytes: number | null;
  started_at: string | null;
  ended_at?: string;
  command?: string;
  task?: string;
  description?: string;
  owner_session_id?: string;
  visible_to_session_id?: string;
  parent_job_id?: string;
  delegate_id?: string;
  transcript_ref?: string;
  output_path?: string;
  terminal_notification_state?: string;
  exhaustion_budget?: string;
  exhaustion_limit?: number;
  resumable?: boolean;
  not_resumable_reason?: string;
  disposed?: boolean;
}

export interface Delegate {
  delegate_id: string;
  owner_session_id: string;
  visible_session_id?: string;
  parent_delegate_id?: string;
  child_session_id: string;
  transcript_ref: string;
  task: string;
  description?: string;
  agent_type: string;
  requested_model?: string;
  resolved_profile_id?: string;
  resolved_model?: string;
  reasoning_effort?: string;
  phase: string;
  resumable: boolean;
  not_resumable_reason?: string;
  run_started_at: string;
  latest_activity_at: string;
  latest_outcome?: { status: string; reason?: string; ended_at?: string };
  latest_packet?: unknown;
}

export interface Delivery {
  delivery_id: string;
  terminal: string;
  trigger_identity?: string;
  trigger_reason?: string;
  coalesced_count?: number;
  diagnostic_reason?: string;
  self_influence_depth?: number;
  end_notice?: boolean;
  provenance?: unknown;
}

export interface Watch {
  watch_id: string;
  generation?: string;
  owner_session_id?: string;
  visible_session_id?: string;
  target?: string;
  send_to?: string;
  condition?: string;
  active: boolean;
  end_reason?: string;
  target_job?: JobRecord;
  target_job_missing?: boolean;
  pending_lines: number;
  distinct_deliveries: number;
  delivered: number;
  dropped: number;
  evicted: number;
  end_notices?: number;
  still_pending: number;
  coalesced: boolean;
  max_self_influence_depth: number;
  runaway_drops: number;
  deliveries?: Delivery[];
}

/** What runs beside the conversation. */
export interface Background {
  jobs: JobRecord[];
  watches: Watch[];
  /** Those that are kept apart from the jobs. */
  delegates?: Delegate[];
  failures?: StateFailure[];
  diagnostics?: string[];
  coverage: Coverage;
}

/** A session that another one names, whether or not its log exists. */
export interface Link {
  session_id: string;
  transcript_ref?: string;
  agent_type?: string;
  status?: string;
  edge: "delegate" | "helper" | "observer";
  /** How its last run ended, where `status` does not say. */
  last_outcome?: string;
  note?: string;
  session?: Session;
}

export interface Links {
  links: Link[];
  failures?: StateFailure[];
  note?: string;
}

export interface Mutations {
  present: boolean;
  accepted_turns: number;
  queue_revision: number;
  queue_held: boolean;
  steering_held: boolean;
  journal: {
    client_mutation_id: string;
    method: string;
    operation_state: string;
    execution_state: string;
    stable_turn_id?: string;
    rejection_code?: number;
    rejection_message?: string;
  }[];
  input_queue: { entry_id: string; client_mutation_id?: string; items: number }[];
  pending_executions: {
    client_mutation_id: string;
    method: string;
    execution_state: string;
    turn_id?: string;
    projection_state?: string;
  }[];
}

export interface ReservedTurn {
  turn_id: string;
  entry_index: number;
  kind: string;
}

export interface Settlement {
  attempt_group_id: string;
  final_attempt_id?: string;
  final_attempt_count: number;
  outcome: string;
  forensic_incomplete: boolean;
  settled_at: string | null;
}

export interface AttemptSink {
  attempt: EventSink;
  settlement(settlement: Settlement): void;
}

export interface Validation {
  file_size: number;
  records_ok: number;
  /** The first of them. */
  problems: { offset: number; line: number; message: string }[];
  problem_count: number;
  problems_truncated: boolean;
  partial_tail?: { offset: number; line: number };
  clean: boolean;
}

export interface PluginFinding {
  level: "OK" | "WARN" | "FAIL";
  category: "registry" | "component" | "autoupgrade" | "marketplace" | "environment";
  message: string;
  remediation?: string;
}
