export { CoverageLog as Reading } from "../../io/coverage-log.js";
