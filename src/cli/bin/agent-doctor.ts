#!/usr/bin/env node
import { writeSync } from "node:fs";
import { VERSION } from "../../core/version.js";
import { loadProgram, setExitStatus } from "./launch.js";

const argv = process.argv.slice(2);
if (argv.length === 1 && argv[0] === "--version") writeSync(1, `${VERSION}\n`);
else void loadProgram().program.runDoctor(argv).then(setExitStatus);
