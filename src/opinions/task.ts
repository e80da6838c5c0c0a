import type { Environment } from "../core/environment.js";
import { DoctorError } from "../core/errors.js";
import { isPresent, readText } from "../io/files.js";
import { packageFile } from "../io/package-files.js";
import { projectFile } from "../io/project-files.js";
import { safeText } from "../privacy/gate.js";
import { formatCount } from "../util/format.js";

/** What a model is asked: the bundled task, and a project's own questions. */

const FILE = "review.md";
const LONGEST_QUESTIONS = 4000;
/** `### name: Title`. A plain heading such as `## notes` is no category. */
const CATEGORY = /^#{2,3} `?([a-z][a-z\d_]{1,39})`?(?::[ \t](.{1,200}))?$/;
const NEXT = /^Next: (.*)$/m;
const QUESTIONS_GO_BEFORE = "## Your answer";

/** How a finding of one category is worded. */
export interface Wording {
  title: string;
  next: string;
}

export interface Task {
  /** For the model, so without the advice that is meant for the user. */
  text: string;
  categories: ReadonlyMap<string, Wording>;
  /** The project's file, if there is one. */
  questionsPath?: string;
}

function questionsIn(path: string): string {
  const text = safeText(readText(path)).trim();
  if (text.length > LONGEST_QUESTIONS)
    throw new DoctorError(
      `${path}: it has ${formatCount(text.length)} characters, and a project's questions may have ${formatCount(LONGEST_QUESTIONS)}`,
    );
  return text && `## Questions of this project\n\n${text}\n\n`;
}

function categoriesIn(text: string): Map<string, Wording> {
  const categories = new Map<string, Wording>();
  for (const section of text.split(/^(?=#{1,3} )/m)) {
    const [, name, title] = CATEGORY.exec(section.split("\n", 1)[0]?.trim() ?? "") ?? [];
    if (!name || !(title || name.includes("_") || categories.has(name))) continue;
    // A project may add to a bundled category, and need not word it again.
    const earlier = categories.get(name);
    categories.set(name, {
      title: title?.trim() ?? earlier?.title ?? name,
      next: NEXT.exec(section)?.[1]?.trim() ?? earlier?.next ?? "Read those entries, and decide for yourself.",
    });
  }
  return categories;
}

export function loadTask(env: Environment): Task {
  const path = projectFile(FILE, env);
  const questionsPath = isPresent(path) ? path : undefined;
  const questions = questionsPath ? questionsIn(questionsPath) : "";
  const whole = readText(packageFile("prompts", FILE)).replace(QUESTIONS_GO_BEFORE, (heading) => questions + heading);
  return { text: whole.replace(/^Next: .*\n{0,2}/gm, "").trim(), categories: categoriesIn(whole), questionsPath };
}
