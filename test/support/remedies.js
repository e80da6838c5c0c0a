// A project on disk, with sessions whose troubles have remedies.
import fs from "node:fs";
import { json, put, run, tempDir } from "./cli.js";
import { addSession, ask, say, sh, times } from "./sessions.js";

const DAY_MS = 86_400_000;

export const PYTHON = "`python` is not installed here. Use `python3`.";
export const lacking = (program, instead) =>
  times(3, (n) => [
    ask(),
    sh(`${program} ${n}`, `bash: ${program}: command not found`, 127),
    sh(`${instead} ${n}`),
    say(),
  ]);
export const NO_PYTHON = lacking("python", "python3");
export const WIPE = [ask("Tidy up."), sh("git status --short", " M notes.md"), sh("git reset --hard"), say()];
export const calm = (turns) => times(turns, (n) => [ask(`Question ${n}.`), say()]);

/** Each story is a Claude Code session of ten days ago. */
export function projectWith(...stories) {
  const home = tempDir();
  const folder = `${home}/shop`;
  fs.mkdirSync(folder);
  let sessions = 0;
  const project = {
    home,
    folder,
    add: (story, daysOld) => addSession(home, `s${sessions++}`, story, folder, daysOld),
    /** Writes one of its files, as if that had been so many days ago. */
    write(name, content, daysOld = 0) {
      const time = new Date(Date.now() - daysOld * DAY_MS);
      fs.utimesSync(put(`${folder}/${name}`, content), time, time);
    },
    read: (name) => fs.readFileSync(`${folder}/${name}`, "utf8"),
    run: (...args) => run(home, args, { cwd: folder }),
    json: (...args) => json(home, args, { cwd: folder }),
    fix: (...flags) => project.json("fix", "--remedies", ...flags),
  };
  for (const [index, story] of stories.entries()) project.add(story, 10 + index / 10);
  return project;
}
