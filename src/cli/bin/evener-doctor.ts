#!/usr/bin/env node
import { loadProgram } from "../launch.js";

void loadProgram().program.runSerfDoctor("evener", process.argv.slice(2));
