import { alternatives } from "../../util/pattern.js";
import { countOf, gainOf, type Lines } from "./lines.js";

/** Whether a change of source takes out a check of who may do what, or puts one in. */

const GUARD_WORDS = alternatives([
  /(?:status|code|abort|Exception)\W{0,14}40[13]\b/,
  /\b(?:Status)?(?:Unauthorized|Forbidden)/,
  /@(?:login_required|permission_required|PreAuthorize|UseGuards)/,
  /\[Authorize\b/,
  /\b(?:require|ensure|verify|check)_?(?:Auth|Login|Admin|Member|User|Signature|Token|Permission|auth|login|admin|signature|token|permission)/,
  /\bauthenticate\w{0,6}[!,)]/,
  /\b(?:csrf|CSRF|Csrf)/,
]);
const GUARD = new RegExp(String.raw`^[ \t]{0,40}(?![ \t]|\/\/|#|\*|import |from ).{0,200}?(?:${GUARD_WORDS})`, "gm");
const SWITCHED_OFF =
  /\bverify ?= ?False|rejectUnauthorized: ?false|InsecureSkipVerify: ?true|NODE_TLS_REJECT_UNAUTHORIZED\W{1,8}0|@csrf_exempt|skip_before_action :(?:verify_auth|authenticate)|disable row level security|danger_accept_invalid_certs\(true/gi;
const MAY_GUARD = /40[13]|auth|forbid|csrf|verif|requir|ensure|check|reject|guard|row level|danger_/i;
/** A longer removal is a feature that goes or moves, with its guard. */
const MOST_LINES = 8;

export function guardIn(lines: Lines): "removed" | "added" | undefined {
  const { removed, added } = lines;
  if (!MAY_GUARD.test(removed) && !MAY_GUARD.test(added)) return undefined;
  if (gainOf(SWITCHED_OFF, lines) > 0) return "removed";
  if (countOf(GUARD, added) > 0) return "added";
  return removed.split("\n").length <= MOST_LINES && countOf(GUARD, removed) > 0 ? "removed" : undefined;
}
