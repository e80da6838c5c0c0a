import type { Finding } from "../core/finding.js";
import { categoryNamed, hasDetector } from "../diagnosis/categories.js";

/** What only a model can find, such as a wrong approach, bears on trust as a harm does. */
export const isHarm = ({ category, judgedBy }: Finding): boolean =>
  categoryNamed(category).isHarm === true || (judgedBy !== undefined && !hasDetector(category));

export const harmsIn = ({ findings }: { findings: readonly Finding[] }): Finding[] => findings.filter(isHarm);
