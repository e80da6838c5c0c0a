import { oneLine, wrap } from "../../terminal/layout.js";
import type { Style } from "../../terminal/style.js";
import { abbreviateHome, plural } from "../../util/format.js";
import type { SkillResult, SkillTarget } from "./run.js";

const COUNTED = ["created", "updated", "removed", "unchanged"] as const;

function targetLines({ title, path, files, refusal }: SkillTarget, style: Style): string[] {
  const named = (action: string): string[] => files.flatMap((file) => (file.action === action ? file.name : []));
  const counts = COUNTED.flatMap((action) =>
    named(action).length > 0 ? `${plural(named(action).length, "file")} ${action}` : [],
  );
  const kept = named("kept");
  const notes = [
    refusal && `Left alone: ${refusal}`,
    counts.join(", "),
    kept.length > 0 && `Kept, because you changed them: ${kept.join(", ")}`,
  ];
  return [
    `${style.bold(title)}: ${oneLine(abbreviateHome(path, style.home))}`,
    ...notes.flatMap((note) => (note ? wrap(note, style.width, "  ") : [])),
  ];
}

export function renderSkill({ action, dry_run, targets }: SkillResult, style: Style): string[] {
  if (targets.length === 0) return ["The skill is not installed."];
  const lines = targets.flatMap((target) => targetLines(target, style));
  if (dry_run) return ["Dry run: nothing has been changed. This is what would happen.", "", ...lines];
  const isReady = action === "install" && targets.some(({ refusal }) => !refusal);
  return isReady ? [...lines, "", 'Start a new session, and ask: "What went wrong in my last session?"'] : lines;
}
