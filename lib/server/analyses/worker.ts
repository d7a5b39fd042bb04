// A thread for pure computations. It never opens the database.
import { previewImpact, previewMapList } from '@/lib/analysis/impact/analyses';
import { groupProposal } from '@/lib/analysis/proposal/read';
import type { Analysis, AnalysisName } from '@/lib/model/deferred';
import { isServiceError } from '@/lib/model/errors';
import { findingList, findingsPage, firstFindings } from '@/lib/views/findings';
import { groupAcls, groupRules } from '@/lib/views/group-rules';
import { interfaceMaps } from '@/lib/views/interfaces';
import { overview } from '@/lib/views/overview';
import { reachability } from '@/lib/views/reachability';
import { reachingSources } from '@/lib/views/who-can-reach';
import type { FromJob } from '../jobs/messages';

const ANALYSES: Record<AnalysisName, Analysis<never, unknown>> = {
  findingList,
  findingsPage,
  firstFindings,
  groupAcls,
  groupProposal,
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
