import type { Category } from "../../core/detector.js";
import { own } from "../../core/json.js";
import { categoryNamed } from "../../diagnosis/categories.js";
import type { Layer } from "../../install/checks/check.js";

const MECHANISMS: Partial<Record<Layer, string>> & Record<Category["part"], string> = {
  tools:
    "The model asks for a tool, the agent runs it within its permission, time and size limits, and the result goes back to the model, which alone decides what to do and say next.",
  children:
    "Background jobs and child sessions run apart from the conversation. Their launch succeeds at once, and their real end arrives later as a notification.",
  binary: "The shell runs the first copy of the program on PATH. Its --version needs no settings and no network.",
  roots: "The agent keeps its settings and its sessions under these folders, and must be able to read and write them.",
  settings:
    "The agent reads its settings when it starts. A file that does not parse either stops it or is ignored whole, so everything that the file configures is lost with it.",
  auth: "The agent takes its credential from a variable or from its own store, and sends it with every request.",
  model:
    "Each step is one request that carries the whole conversation to the model's provider. The agent retries passing failures, and ends the turn on a refusal, at a limit or when the retries run out.",
  sessions:
    "The agent appends each step to a log, and a resume rebuilds the conversation from it. One process may write at a time; where there is a lock, it is a kernel lease that ends with its process.",
  skills:
    "A skill is a folder with a SKILL.md, which the agent finds when it starts. One that it cannot read is skipped.",
  plugins: "The agent loads each enabled plugin from the folder that its registry names.",
  hooks:
    "A hook is a command from the settings that the agent runs at an event. Exit status 2 blocks the action; any other failure is passed over, and a malformed entry is not loaded at all.",
  mcp: "The agent starts or connects to each MCP server in its settings and offers the model its tools. If a server fails, its tools are gone until it is started again.",
};

/** How the part of an agent works that a failing layer or a finding's category is about. */
export function mechanismOf(topic: string): string {
  return own(MECHANISMS, topic) ?? MECHANISMS[categoryNamed(topic).part];
}
