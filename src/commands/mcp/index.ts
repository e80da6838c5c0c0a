import type { Command } from "../kit/command.js";

export const mcpCommand: Command = {
  name: "mcp",
  summary: "Serve the read-only commands to an agent, over stdio",
  details: "Your agent starts this command. It speaks the Model Context Protocol until its input closes.",
  examples: ["mcp"],
  async run({ env, commands }) {
    const { serve } = await import("./server.js");
    serve(env, commands);
    return {};
  },
};
