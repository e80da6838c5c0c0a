import { z } from "zod";
import { UsageError } from "../../core/errors.js";
import { asArray, asObject } from "../../core/json.js";
import type { Command } from "../kit/command.js";
import { Flags } from "../kit/flags.js";
import { sessionInput, type Tool, tool } from "../kit/mcp.js";

/** One tool for the views of all commands, since every tool's description costs the agent tokens. */
export function inspectTool(commands: readonly Command[]): Tool {
  const views = commands.flatMap((command) => (command.views ?? []).map((view) => ({ ...view, command })));
  return tool(
    `Ask one question of one session. Views: ${views.map(({ name, shows }) => `${name}: ${shows}`).join("; ")}.`,
    { session: sessionInput, view: z.enum(views.map(({ name }) => name)) },
    async (input, env) => {
      const view = views.find(({ name }) => name === input.view);
      if (!view) throw new UsageError(`there is no view "${input.view}"`);
      // As in any JSON, there are no quotes unless they are asked for.
      const flags = new Flags({ json: true, ...view.flags });
      const { result } = await view.command.run({ args: [input.session], flags, env, commands });
      if (!view.list) return { items: [result], context: {} };
      const { [view.list]: items, ...context } = asObject(result);
      return { items: asArray(items), context };
    },
  );
}
