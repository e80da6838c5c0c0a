import { EXIT } from "../../core/errors.js";
import { type ParentCommand, reply } from "../kit/command.js";
import { RUNBOOK_FOLDERS, TARGET_OPTIONS, targetsIn } from "../kit/parameters.js";

const exitFor = ({ accepted }: { accepted: boolean }): number => (accepted ? EXIT.answered : EXIT.failed);

export const repairCommand: ParentCommand = {
  name: "repair",
  summary: "Add or change a runbook, or propose a patch, under guard",
  subcommands: [
    {
      name: "add",
      summary: "Add a new runbook, if it passes its contract",
      details: "It needs a new name, all three sections, no mistake, and to pass any targets given.",
      args: [["<file>", "the draft, named as the runbook is to be"]],
      options: [
        ["--to <folder>", "user (the default) or project"],
        ...TARGET_OPTIONS,
        ["--dry-run", "judge it, and write nothing"],
      ],
      examples: ["repair add force-push.md --healthy 3f2a91 --broken 019e7d96"],
      writes: true,
      async run({ args: [file = ""], flags, env }) {
        const { addRunbook } = await import("./runbook.js");
        const { renderRunbookRepair } = await import("./text.js");
        const to = flags.choice("to", RUNBOOK_FOLDERS);
        const result = await addRunbook(env, { file, to, targets: targetsIn(flags), write: !flags.on("dryRun") });
        return reply(result, renderRunbookRepair, exitFor(result));
      },
    },
    {
      name: "change",
      summary: "Propose, or apply, a change to an existing runbook",
      details: "It must pass both targets. A bundled runbook is overridden from your own folder, never edited.",
      args: [["<file>", "the changed copy, named as the runbook is"]],
      options: [...TARGET_OPTIONS, ["--apply", "write the change, and keep a backup"]],
      examples: ["repair change call-loop.md --healthy 3f2a91 --broken 019e7d96"],
      writes: true,
      async run({ args: [file = ""], flags, env }) {
        const { changeRunbook } = await import("./runbook.js");
        const { renderRunbookRepair } = await import("./text.js");
        const result = await changeRunbook(env, { file, targets: targetsIn(flags), write: flags.on("apply") });
        return reply(result, renderRunbookRepair, exitFor(result));
      },
    },
    {
      name: "propose",
      summary: "Propose a patch to the skill or the code; never apply it",
      details:
        "Code needs two candidates that agree, then a build and the tests in a scratch copy. That runs the candidate's code, as you. Prose needs one candidate.",
      args: [["<patch...>", "the candidates, as unified diffs"]],
      options: [
        ["--source <dir>", "a checkout of agent-doctor (default: this copy)"],
        ["--out <dir>", "a new folder for the patch and the report"],
        ["--same-format", "a reader changes, but the log's format did not"],
      ],
      withoutExamples: true,
      examples: ["repair propose first.patch second.patch --source ~/agent-doctor"],
      writes: true,
      async run({ args: candidates, flags, env }) {
        const { propose } = await import("./propose.js");
        const { renderProposal } = await import("./text.js");
        const options = { source: flags.text("source"), out: flags.text("out"), sameFormat: flags.on("sameFormat") };
        const result = propose(env, { candidates, ...options });
        return reply(result, renderProposal, exitFor(result));
      },
    },
  ],
};
