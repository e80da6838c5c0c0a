import { skillPages } from "./run.js";

export const resources = skillPages().map(({ name, text }) => ({ name, uri: `agent-doctor://skill/${name}`, text }));
