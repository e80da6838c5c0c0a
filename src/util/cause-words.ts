import type { Cause } from "../core/finding.js";
import { formatCount } from "./format.js";

/** Such as "6 medium". Empty if none of the cause's times was milder. */
export const severeShareOf = (cause: Pick<Cause, "severity" | "times" | "times_at_severity">): string =>
  cause.times_at_severity < cause.times ? `${formatCount(cause.times_at_severity)} ${cause.severity}` : "";
