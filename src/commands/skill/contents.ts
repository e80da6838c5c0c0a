import { readdirSync } from "node:fs";
import { readText } from "../../io/files.js";
import { packageFile } from "../../io/package-files.js";
import { shellLine } from "../../util/shell-quote.js";

export const SKILL_NAME = "agent-doctor";

export interface SkillFile {
  /** From the skill's folder, with forward slashes. */
  name: string;
  text: string;
  executable?: boolean;
}

/** The pages that ship with the package, SKILL.md first. */
export function skillPages(): SkillFile[] {
  const references = readdirSync(packageFile("skill", "references")).filter((name) => name.endsWith(".md"));
  const names = ["SKILL.md", ...references.sort().map((name) => `references/${name}`)];
  return names.map((name) => ({ name, text: readText(packageFile("skill", name)) }));
}

/** Scripts that start this copy of the tool, for an agent whose PATH lacks it or lacks Node. */
export function launchers(node: string, platform: string): SkillFile[] {
  const cli = packageFile("dist", "agent-doctor.js");
  const posix = [
    "#!/bin/sh",
    "# Written by `agent-doctor skill install`. Run that again if the tool moves.",
    `node=${shellLine([node])}`,
    '[ -x "$node" ] || node=node',
    `exec "$node" ${shellLine([cli])} "$@"`,
  ];
  const windows = `@"${node.replaceAll("%", "%%")}" "${cli.replaceAll("%", "%%")}" %*\r\n`;
  return [
    { name: "scripts/agent-doctor", text: `${posix.join("\n")}\n`, executable: true },
    ...(platform === "win32" ? [{ name: "scripts/agent-doctor.cmd", text: windows }] : []),
  ];
}
