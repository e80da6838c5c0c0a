import { loadProgram } from "./launch.js";

void loadProgram().program.runWorker();
