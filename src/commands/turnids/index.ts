import { type Command, reply } from "../kit/command.js";

export const turnidsCommand: Command = {
  name: "turnids",
  summary: "Find stored turn ids that collide with generated ones",
  examples: ["turnids"],
  async run({ env }) {
    const { turnids } = await import("./run.js");
    const { renderTurnIds } = await import("./text.js");
    return reply(await turnids(env), renderTurnIds);
  },
};
