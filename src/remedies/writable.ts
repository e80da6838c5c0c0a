import { extname, isAbsolute, join, normalize } from "node:path";
import { HOOK, INSTALL, type Offer } from "../core/remedy.js";
import { realLocation } from "../io/files.js";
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

/** Why the remedy is left to the user, if it is. */
export function whyByHand(project: Project, offer: Offer): string | undefined {
  const { target, force } = offer;
  const { agent, setup, instructionsFile } = project;
  if (target === INSTALL) return "it installs a program";
  if (target === HOOK || isAbsolute(target) || /^(?:~|\.\.)/.test(normalize(target)))
    return "it holds for all your projects";
  const real = realLocation(join(setup.workspace, target));
  if (extname(real) !== extname(target)) return `${target} is a link to another kind of file`;
  if (force === "prose") return target === instructionsFile ? undefined : `${agent.title} does not load that file`;
  if (force === "setting") return whyNotThisSetting(project, offer);
  return force === "ask" && agent.guards?.mayOverride?.(setup)
    ? "it could override a stricter rule of yours"
    : undefined;
}
