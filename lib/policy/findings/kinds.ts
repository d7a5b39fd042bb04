import { brokenGuardrails } from './broken-guardrails';
import { drift } from './drift';
import { idleRules } from './idle-rules';
import { mergeableRules } from './mergeable-rules';
import { noReturnPath } from './no-return-path';
import { overriddenRules } from './overridden-rules';
import { redundantRules } from './redundant-rules';
import { sensitiveServices } from './sensitive-services';
import { shadowedRules } from './shadowed-rules';
import type { Finding, FindingKind, Inventory } from './types';
import { unansweredAllows } from './unanswered-allows';
import { unusedGroups } from './unused-groups';
import { unusedPorts, unusedRules } from './unused-rules';
import { wideBackendPorts } from './wide-backend-ports';

/** The pages, the filters and the API all follow this list. */
export const FINDING_KINDS: readonly FindingKind[] = [
  sensitiveServices,
  brokenGuardrails,
  drift,
  noReturnPath,
  unansweredAllows,
  overriddenRules,
  shadowedRules,
  wideBackendPorts,
  idleRules,
  redundantRules,
  mergeableRules,
  unusedRules,
  unusedPorts,
  unusedGroups,
];

export function findingsOf(inventory: Inventory): Finding[] {
  return FINDING_KINDS.flatMap(({ name, find }) =>
    find(inventory).map((observation) => ({ ...observation, kind: name })),
  );
}
