import type { Finding } from "../../core/finding.js";
import { isHolding, type Remedy } from "../../core/remedy.js";
import { groupBy } from "../../util/collections.js";
import type { Occurrence } from "../occurrence.js";
import { signatureOf } from "../signature.js";
import type { FollowUp } from "./follow-up.js";
import { chosenAmong, type ProjectRemedy } from "./in-projects.js";

function remedyAmong(steps: readonly ProjectRemedy[], leadsWorkspace: string | undefined): Remedy[] {
  const { step, next } = chosenAmong(steps);
  if (!step) return [];
  const { offer, workspace, effect } = step;
  return [
    {
      target: offer.target,
      text: offer.text,
      workspace: workspace === leadsWorkspace ? undefined : workspace,
      effect,
      next: next && { target: next.offer.target, text: next.offer.text },
    },
  ];
}

/** A finding may span workspaces. It shows a remedy as holding only if no place of it still needs one. */
export function updateRemedies(leads: ReadonlyMap<Finding, Occurrence>, { steps }: FollowUp): void {
  const bySignature = groupBy([...steps.keys()], (one) => signatureOf(one));
  for (const [finding, lead] of leads) {
    const own = steps.get(lead);
    const places = own ? [lead, ...(bySignature.get(finding.signature) ?? [])] : [];
    const remedies = places.flatMap((one) => remedyAmong(steps.get(one) ?? [], own?.[0]?.workspace));
    const failed = remedies.find(({ effect, next }) => next ?? effect?.verdict === "ineffective");
    finding.remedy = failed ?? remedies.find((remedy) => !isHolding(remedy)) ?? remedies[0] ?? finding.remedy;
  }
}
