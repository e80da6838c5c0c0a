#!/usr/bin/env node
import { loadProgram } from "../launch.js";

void loadProgram().program.runSerfDoctor("serf", process.argv.slice(2));
