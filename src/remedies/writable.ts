import { extname, isAbsolute, join, normalize } from "node:path";
import { HOOK, INSTALL, type Offer } from "../core/remedy.js";
import { describeFault } from "../install/settings/load.js";
import { realLocation } from "../io/files.js";
import { isInside } from "../sessions/workspace.js";
import { fitsWildcard } from "../util/wildcard.js";
import { settingsOf } from "./fragment.js";
import type { Project } from "./project.js";

/** Which remedies `--apply` may write. A runbook may come with a repository, so its word is not enough. */

function whyNotThisSetting({ install, setup }: Project, offer: Offer): string | undefined {
  const settings = settingsOf(offer);
  if (settings.some(({ keys }) => keys.includes("allow")))
    return "it lets the agent do more, which only you may decide";
  const path = join(setup.workspace, offer.target);
  const isRead = install.settingsFiles(setup.env, setup.workspace).some((file) => file.path === path);
  const isHarmless = settings.every(({ keys }) =>
    install.harmlessKeys?.some((key) => fitsWildcard(key, keys.join("."))),
  );
  // A table at the top of a TOML file would take in the keys below it.
  const isWhole = settings.length > 0 && !/^\s{0,80}\[/m.test(offer.text);
  return isRead && isHarmless && isWhole ? undefined : "it is no setting that is known to be harmless";
}

/** A rule that refuses takes a choice away for good, so it is written only when it is named by its id. */
const refuses = (offer: Offer): boolean =>
  offer.force === "deny" || settingsOf(offer).some(({ keys }) => keys.includes("deny"));

/** Why the remedy is left to the user, if it is. */
export function whyByHand(project: Project, offer: Offer, isNamed: boolean): string | undefined {
  const { target, force } = offer;
  const { agent, install, setup, instructionsFile } = project;
  if (target === INSTALL) return "it installs a program";
  const real = realLocation(join(setup.workspace, target));
  const isOutside = target === HOOK || isAbsolute(target) || /^(?:~|\.\.)/.test(normalize(target));
  if (isOutside || isInside(real, realLocation(install.configRoot(setup.env)))) return "it holds for all your projects";
  if (refuses(offer) && !isNamed) return `it forbids that for good. If you want that, add --only ${offer.id}`;
  if (extname(real) !== extname(target)) return `${target} is a link to another kind of file`;
  if (force === "prose") return target === instructionsFile ? undefined : `${agent.title} does not load that file`;
  if (force === "setting") return whyNotThisSetting(project, offer);
  return force === "ask" && agent.guards?.mayOverride?.(setup)
    ? "it could override a stricter rule of yours"
    : undefined;
}

/** Why the agent would not take the remedy from its file, though that could be edited. */
export function faultInTarget({ agent, setup, instructionsFile, cut }: Project, { target }: Offer): string | undefined {
  if (cut && target === instructionsFile)
    return `${target} was left alone: ${agent.title} does not read to its end, since ${cut.cause}. ${cut.remedy}`;
  const file = setup.files.find(({ path }) => path === join(setup.workspace, target));
  const syntax = file?.fault && describeFault(file.fault);
  const cause = syntax ?? file?.objections.find(({ effect }) => effect !== "dropped")?.cause;
  return (
    file &&
    cause &&
    `${file.path} was left alone: ${cause}, so ${agent.title} cannot use it. \`agent-doctor fix\` may mend that.`
  );
}
