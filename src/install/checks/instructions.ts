import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { allOf, pathsIn } from "../../agents/kit/instructions.js";
import { visibleNames } from "../../agents/kit/setup.js";
import { AGENTS } from "../../agents/registry.js";
import { usualInstructions } from "../../core/agent.js";
import type { InstructionFile, InstructionGap, Instructions } from "../../core/install.js";
import { isFile, listFolder, measureFiles, realLocation } from "../../io/files.js";
import { formatBytes, formatCount, isoTime, plural } from "../../util/format.js";
import { type ReadInstructions, readInstructionFile, readInstructions } from "../instructions.js";
import { checkOf, type ExaminedInstall, type LayerCheck } from "./check.js";

/** The name that is meant for every agent. */
const SHARED_NAME = "AGENTS.md";

const spelling = (name: string): string => name.toLowerCase().replace(/s?\.md$/, "");
const linesOf = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);

/** Files that were written as instructions, under a name that this agent does not look for. */
function strayFiles({ folders, names, howToLoad }: Instructions, title: string): InstructionFile[] {
  const usual = AGENTS.map(usualInstructions);
  function gapOf(folder: string, name: string): InstructionGap | undefined {
    const meant = names.find((known) => spelling(known) === spelling(name));
    if (meant) {
      // Where the file system ignores case, the file is found under the right name.
      const isFound = names.some((known) => isFile(join(folder, known)));
      return isFound
        ? undefined
        : { kind: "misnamed", cause: `its name must be ${meant}`, remedy: "If it holds instructions, rename it." };
    }
    const own = pathsIn(folder, names).find(isFile);
    const remedy = howToLoad?.(name, own) ?? (own ? `Move what is needed into ${own}.` : `Link ${SHARED_NAME} to it.`);
    return usual.includes(name)
      ? { kind: "passed_over", cause: `${title} does not read that name`, remedy }
      : undefined;
  }
  return folders.flatMap((folder) =>
    visibleNames(folder).flatMap((name) => {
      const gap = /\.md$/i.test(name) && gapOf(folder, name);
      return gap ? allOf("project", [join(folder, name)]).map((file) => ({ ...file, gap })) : [];
    }),
  );
}

/** A link whose target is gone looks like a file to its owner, and like none to the agent. */
function checkBrokenLinks({ folders, names }: Instructions, configRoot: string, isUsedHere: boolean): LayerCheck[] {
  return [...new Set([configRoot, ...folders])].flatMap((folder) =>
    listFolder(folder).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!names.includes(entry.name) || !entry.isSymbolicLink() || existsSync(path)) return [];
      const advice = { path, next: "Point it at the file that it should load, or remove it." };
      return checkOf(
        "instructions",
        isUsedHere ? "warn" : "info",
        `${path} is not loaded: it is a link to nothing`,
        advice,
      );
    }),
  );
}

/** Undefined for a gap that costs the model nothing. */
function statusOf(
  { path, text, scope }: ReadInstructions,
  { kind }: InstructionGap,
  loaded: readonly ReadInstructions[],
  isUsedHere: boolean,
): "info" | "warn" | undefined {
  if (kind === "cut" || kind === "missing") return "warn";
  const known = new Set(loaded.flatMap((file) => linesOf(file.text)));
  const own = linesOf(text).filter((line) => !/^@\S+$/.test(line) || kind === "untrusted");
  if (own.every((line) => known.has(line))) return undefined;
  if (kind === "switched_off" || !isUsedHere) return "info";
  if (kind === "untrusted") return "warn";
  // An agent.md may well be a page about an agent.
  if (kind === "misnamed") return /^agent\./i.test(basename(path)) ? "info" : "warn";
  const peers = loaded.filter((file) => file.scope === scope);
  // The model can open a file that it is told of. Another agent's file matters only where there is no other.
  if (peers.some((file) => file.text.includes(basename(path)))) return "info";
  return basename(path) === SHARED_NAME || peers.length === 0 ? "warn" : "info";
}

function describeGap(path: string, { keptBytes, cause }: InstructionGap): string {
  if (!keptBytes) return `${path} is not loaded: ${cause}`;
  const lost = formatBytes(measureFiles([path]).bytes - keptBytes);
  return `${path} is cut after ${formatCount(keptBytes)} bytes, so its last ${lost} never reach the model: ${cause}`;
}

function summarize(loaded: readonly ReadInstructions[], uninspected: string | undefined): LayerCheck {
  const files = loaded.flatMap(({ path, gap, onDemand }) => {
    const { bytes, modifiedAt } = measureFiles([path]);
    return onDemand ? [] : { path, bytes: gap?.keptBytes ?? bytes, modified_at: isoTime(modifiedAt) };
  });
  const size = formatBytes(files.reduce((sum, { bytes }) => sum + bytes, 0));
  const parts = [
    files.length > 0 ? `${plural(files.length, "file")} loaded at the start, ${size}` : "none loaded at the start",
    ...(loaded.length > files.length ? [`${loaded.length - files.length} more for certain paths`] : []),
    ...(uninspected ? [`not inspected: ${uninspected}`] : []),
  ];
  return checkOf("instructions", files.length > 0 ? "ok" : "info", parts.join("; "), { files });
}

/** `isUsedHere`: the user asked about this agent, or has run it in the workspace. Else it may not need their files. */
export function checkInstructions(subject: ExaminedInstall, isUsedHere: boolean): LayerCheck[] {
  const plan = subject.install.instructions(subject);
  const considered = readInstructions(plan, subject.env);
  const places = new Set(considered.map(({ path }) => realLocation(path)));
  const strays = strayFiles(plan, subject.runtime.title).filter(({ path }) => !places.has(realLocation(path)));
  const loaded = considered.filter(({ gap }) => !gap || gap.keptBytes);
  const gaps = [...considered, ...strays.map(readInstructionFile)].flatMap((file) => {
    const { path, gap } = file;
    const status = gap && statusOf(file, gap, loaded, isUsedHere);
    return status ? checkOf("instructions", status, describeGap(path, gap), { path, next: gap.remedy }) : [];
  });
  const links = checkBrokenLinks(plan, subject.install.configRoot(subject.env), isUsedHere);
  return [summarize(loaded, plan.uninspected), ...links, ...gaps];
}
