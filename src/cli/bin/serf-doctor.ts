#!/usr/bin/env node
import { loadProgram, setExitStatus } from "./launch.js";

void loadProgram().program.runSerfDoctor("serf", process.argv.slice(2)).then(setExitStatus);
