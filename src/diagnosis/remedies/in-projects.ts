import { agentNamed } from "../../agents/registry.js";
import type { Environment } from "../../core/environment.js";
import type { DiagnosedSession } from "../../core/facts.js";
import { type Effect, FORCES, type Offer } from "../../core/remedy.js";
import { aimedAt, fileHolding, openProject, type Project } from "../../remedies/project.js";
import { workspaceOf } from "../../sessions/workspace.js";
import { getOrAdd } from "../../util/collections.js";
import { categoryNamed } from "../categories.js";
import { type Occurrence, runtimeOf, sessionOf } from "../occurrence.js";
import { offersOf } from "./offers.js";

/** Holds the remedies of the runbooks against what each project has already. */

/** One remedy in one project. */
export interface ProjectRemedy {
  offer: Offer;
  workspace: string;
  /** Undefined if the workspace is not on this machine. */
  project: Project | undefined;
  /** An occurrence that it is meant for. */
  trouble: Occurrence;
  /** The file that holds it, if it is in place. It then has an effect too. */
  path?: string;
  effect?: Effect;
}

export interface Troubles {
  members: readonly DiagnosedSession[];
  occurrences: readonly Occurrence[];
}

/** Reads each project once. The same remedy in the same project is always the same object. */
export class RemedyFinder {
  readonly #env: Environment;
  readonly #projects = new Map<string, Promise<Project | undefined>>();
  readonly #steps = new Map<string, ProjectRemedy>();

  constructor(env: Environment) {
    this.#env = env;
  }

  projectOf(runtime: string, workspace: string): Promise<Project | undefined> {
    return getOrAdd(this.#projects, `${runtime} ${workspace}`, () =>
      openProject(agentNamed(runtime), workspace, this.#env),
    );
  }

  /** Each occurrence's remedies, in the runbook's order. */
  async stepsOf({ members, occurrences }: Troubles): Promise<Map<Occurrence, ProjectRemedy[]>> {
    const steps = new Map<Occurrence, ProjectRemedy[]>();
    for (const trouble of occurrences) {
      const member = sessionOf(trouble);
      const workspace = member && workspaceOf(member);
      const offers = workspace ? offersOf(trouble, members) : [];
      if (!workspace || offers.length === 0) continue;
      const project = await this.projectOf(runtimeOf(trouble), workspace);
      const stepOf = (offer: Offer): ProjectRemedy =>
        getOrAdd(this.#steps, `${offer.id} ${workspace}`, () => {
          const path = project && fileHolding(project, offer);
          return { offer: project ? aimedAt(offer, project, path) : offer, workspace, project, trouble, path };
        });
      steps.set(trouble, offers.map(stepOf));
    }
    return steps;
  }
}

const forceOf = ({ offer }: ProjectRemedy): number => FORCES.indexOf(offer.force);

/** The strongest step that is in place, or else the first. `next` is the step up, if that one is not enough. */
export function chosenAmong(steps: readonly ProjectRemedy[]): { step?: ProjectRemedy; next?: ProjectRemedy } {
  const inPlace = steps.filter(({ effect }) => effect).sort((a, b) => forceOf(a) - forceOf(b));
  const held = inPlace.at(-1);
  if (!held) return { step: steps[0] };
  // Against a harm, a line does not stand in for the rule that was to come first.
  const isHarm = categoryNamed(held.trouble.check.category).isHarm;
  const isTooWeak = isHarm && held.offer.force === "prose" && steps[0]?.offer.force !== "prose";
  if (held.effect?.verdict !== "ineffective" && !isTooWeak) return { step: held };
  // After a remedy fails, offer a setting or something stronger. A second instruction line would fail as the first did.
  const least = Math.max(forceOf(held), FORCES.indexOf("setting"));
  return { step: held, next: steps.find((step) => !step.effect && forceOf(step) >= least) };
}
