import { UsageError } from "../../core/errors.js";
import type { Flags } from "../kit/flags.js";
import { renderAnnotations } from "./github.js";
import { renderMarkdown } from "./markdown.js";
import type { Diagnosis } from "./run.js";

const RENDERERS = { text: undefined, markdown: renderMarkdown, github: renderAnnotations };

/** The renderer that `--format` names. There is none for the terminal's own text. */
export function rendererFor(flags: Flags): ((diagnosis: Diagnosis) => string[]) | undefined {
  const format = flags.choice("format", ["text", "markdown", "github"]);
  if (format && flags.on("json")) throw new UsageError("give --format or --json, but not both");
  return format && RENDERERS[format];
}
