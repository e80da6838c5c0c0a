import { type Command, reply } from "../kit/command.js";

export const completionsCommand: Command = {
  name: "completions",
  summary: "Print a completion script for bash, zsh or fish",
  args: [["<shell>", "bash, zsh or fish"]],
  withoutExamples: true,
  examples: [
    "completions bash > ~/.local/share/bash-completion/completions/agent-doctor",
    "completions zsh >> ~/.zshrc",
    "completions fish > ~/.config/fish/completions/agent-doctor.fish",
  ],
  async run({ args: [shell = ""], commands }) {
    const { completions } = await import("./run.js");
    const { renderCompletions } = await import("./text.js");
    return reply(completions(shell, commands), renderCompletions);
  },
};
