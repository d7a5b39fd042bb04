// A thread for pure computations. It never opens the database.
import type { Analysis, AnalysisName } from '@/lib/services/analysis';
import { isServiceError } from '@/lib/services/errors';
import { previewImpact, previewMapList } from '@/lib/services/impact/analyses';
import { findingList, findingsPage, firstFindings } from '@/lib/services/views/findings';
import { groupAcls, groupRules } from '@/lib/services/views/group-rules';
import { interfaceMaps } from '@/lib/services/views/interfaces';
import { overview } from '@/lib/services/views/overview';
import { reachability } from '@/lib/services/views/reachability';
import { reachingSources } from '@/lib/services/views/who-can-reach';

import type { FromJob } from '../jobs/messages';

const ANALYSES: Record<AnalysisName, Analysis<never, unknown>> = {
  findingList,
  findingsPage,
  firstFindings,
  groupAcls,
  groupRules,
  interfaceMaps,
  overview,
  previewImpact,
  previewMaps: previewMapList,
  reachability,
  whoCanReach: reachingSources,
};

export default async function analyse({
  name,
  input,
}: {
  name: AnalysisName;
  input: never;
}): Promise<FromJob> {
  try {
    return { result: await ANALYSES[name].run(input) };
  } catch (error) {
    if (!isServiceError(error)) throw error;
    const { code, message, details } = error;
    return { refusal: { code, message, details } };
  }
}
