#!/usr/bin/env node
import { loadProgram, setExitStatus } from "./launch.js";

void loadProgram().program.runSerfDoctor("evener", process.argv.slice(2)).then(setExitStatus);
