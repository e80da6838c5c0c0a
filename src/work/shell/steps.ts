import type { Dialect, ToolCall } from "../../core/event.js";
import { fileName } from "../../util/file-name.js";
import { memoized } from "../../util/memo.js";
import { parseBash } from "./bash.js";
import type { SimpleCommand, Step, StepSink } from "./step.js";
import { parseWindows } from "./windows.js";
import { innerOf, runnerIn, withoutWrappers } from "./wrappers.js";

const MAX_COMMAND_LENGTH = 100_000;
/** The parser takes quadratic time on nested substitutions. */
const MAX_SUBSTITUTIONS = 200;
const MAX_DEPTH = 4;
/** Each step has its own list of folders and variables, so a line of thousands would take quadratic memory. */
const MAX_REMEMBERED = 50;
const CHANGES_FOLDER = /^(?:cd|chdir|pushd|sl|(?:set|push)-location)$/i;
const WINDOWS_PROGRAM = /\.(?:exe|cmd|bat)$/i;

/** What the steps of a line inherit from those before them. */
type Context = Pick<Step, "variables" | "folders" | "via" | "place">;

function withSettings(variables: Step["variables"], settings: readonly string[]): Step["variables"] {
  if (settings.length === 0 || variables.size > MAX_REMEMBERED) return variables;
  const pairs = settings.map((setting) => [setting.split("=", 1)[0] ?? "", setting.slice(setting.indexOf("=") + 1)]);
  return new Map([...variables, ...(pairs as [string, string][])]);
}

/** The redirections of `bash -c '…' > log` hold for the steps within. */
function redirect(inner: readonly Step[], { writes, appends, discardsOutput }: Step): void {
  for (const step of inner) step.discardsOutput ||= discardsOutput || writes.length > 0;
  const last = inner.at(-1);
  if (last && !last.place && writes.length > 0) [last.writes, last.appends] = [[...last.writes, ...writes], appends];
}

/** Turns the commands of a line into steps. It looks through wrappers, and follows `cd` and variables. */
class StepCollector implements StepSink {
  readonly steps: Step[] = [];
  #context: Context = { variables: new Map(), folders: [] };
  #depth = 0;

  get last(): Step | undefined {
    return this.steps.at(-1);
  }

  parse(line: string, dialect: Dialect | undefined, decides: boolean): void {
    if (dialect) parseWindows(line, dialect, decides, this);
    else parseBash(line, decides, this);
  }

  inSubshell(run: () => void): void {
    const outer = this.#context;
    run();
    this.#context = outer;
  }

  add(command: SimpleCommand): void {
    const step = this.#stepOf(command);
    const inner = this.#depth < MAX_DEPTH ? innerOf(step) : undefined;
    if (!inner) {
      this.steps.push(step);
      this.#carryOn(step);
      return;
    }
    const { variables, folders, via, place = inner.place } = step;
    const firstInner = this.steps.length;
    this.#depth++;
    this.inSubshell(() => {
      this.#context = {
        variables,
        folders: inner.place ? [] : folders,
        via: via ?? (inner.isShell ? undefined : step),
        place,
      };
      if ("line" in inner) this.parse(inner.line, inner.dialect, step.decides);
      else this.add({ ...command, words: inner.words, settings: [] });
    });
    this.#depth--;
    if ("line" in inner) redirect(this.steps.slice(firstInner), step);
  }

  #stepOf({
    words: spelled,
    settings: before,
    reads,
    writes,
    appends,
    discardsOutput,
    input,
    decides,
  }: SimpleCommand): Step {
    const { words, settings } = withoutWrappers(spelled);
    const [path = ":", ...args] = words;
    const { variables, folders, via, place } = this.#context;
    return {
      program: fileName(path).replace(WINDOWS_PROGRAM, ""),
      path,
      args,
      runner: runnerIn(spelled),
      variables: withSettings(variables, [...before, ...settings]),
      folders,
      reads,
      writes,
      appends,
      discardsOutput,
      input,
      joiner: ";",
      decides,
      via,
      place,
      purpose: undefined,
      acts: undefined,
    };
  }

  /** Keeps what a step leaves for those after it. */
  #carryOn({ program, args, variables, folders }: Step): void {
    if (program === ":") this.#context = { ...this.#context, variables };
    else if (program === "export" || program === "set") {
      const settings = args.filter((arg) => /^\w+=/.test(arg)).map((arg) => arg.replace(/["']/g, ""));
      this.#context = { ...this.#context, variables: withSettings(variables, settings) };
    } else if (CHANGES_FOLDER.test(program) && folders.length < MAX_REMEMBERED) {
      const target = args.findLast((arg) => !/^(?:-.|\/d$)/i.test(arg)) ?? "~";
      this.#context = { ...this.#context, folders: target === "-" ? folders.slice(0, -1) : [...folders, target] };
    } else if (/^(?:popd|pop-location)$/i.test(program))
      this.#context = { ...this.#context, folders: folders.slice(0, -1) };
  }
}

function parsed(command: string, dialect: Dialect | undefined, decides: boolean): Step[] {
  const line = new StepCollector();
  line.parse(command, dialect, decides);
  return line.steps;
}

const UNKNOWN = parsed("shell", undefined, false);

function parseSteps(command: string, dialect: Dialect | undefined): Step[] {
  if (command.length > MAX_COMMAND_LENGTH || command.split("$(").length > MAX_SUBSTITUTIONS + 1) return UNKNOWN;
  try {
    return parsed(command, dialect, true);
  } catch {
    // Brackets that are nested thousands deep run the parser out of stack.
    return UNKNOWN;
  }
}

const PARSERS = {
  bash: memoized((command) => parseSteps(command, undefined)),
  powershell: memoized((command) => parseSteps(command, "powershell")),
  cmd: memoized((command) => parseSteps(command, "cmd")),
};

/** The simple commands of a command line, in order. One that cannot be parsed is a single unknown step. */
export function stepsOf(command: string, dialect?: Dialect): readonly Step[] {
  return PARSERS[dialect ?? "bash"](command);
}

/** Empty for a call of any other tool than the shell. */
export function stepsOfCall({ action }: ToolCall): readonly Step[] {
  return action.type === "shell" ? stepsOf(action.command, action.dialect) : [];
}
