import type { Flow } from '@/lib/compile/openflow/flow';
import { guardFlows, trackingFlows } from '@/lib/compile/openflow/guard';
import { listenerAccess } from '@/lib/compile/openflow/metadata';
import { underOperator } from '@/lib/compile/openflow/operator/pinned';
import { passUnpinned, unpinnedFlows } from '@/lib/compile/openflow/operator/unpinned';
import { type Attachment, pass } from '@/lib/compile/openflow/pipeline';
import { withoutConntrack } from '@/lib/compile/openflow/untracked';
import { turnedFlows } from '@/lib/compile/openflow/watch';
import type { Listener } from '@/lib/formats/metadata-listener';
import type { PortPolicy } from '@/lib/formats/port-security';
import { remembered } from '@/lib/policy/remembered';
import type { Direction } from '@/lib/policy/rule';

import type { Guard } from './types';

type JudgingGuard = Extract<Guard, { kind: 'filter' | 'unpinned' }>;

export interface GuardInput {
  attachment: Attachment;
  listeners: readonly Listener[];
  isAdopted: boolean;
  isNewlyTracked: boolean;
  /** That of the rule set that the guard names, if it names one. */
  ruleSetId: number | undefined;
}

/** For an unpinned port, what the rest of the bridge must know: it holds a MAC, and no address. */
export const policyOf = remembered((guard: JudgingGuard): PortPolicy => {
  if (guard.kind === 'filter') return guard.policy;
  return {
    allowedMac: guard.mac,
    allowedIps: [],
    allowedIp6: [],
    addressPairs: [],
    dhcpClientOnly: !guard.isRouter,
    allowIcmp: false,
    acl: { ingress: [], egress: [] },
    defaultIngress: 'allow',
    defaultEgress: 'allow',
    ...(guard.operator.isStateless && { untracked: true }),
  };
});

export function flowsOfGuard(
  guard: JudgingGuard,
  { attachment, listeners, isAdopted, isNewlyTracked, ruleSetId }: GuardInput,
): Iterable<Flow> {
  const [{ operator }, policy, { id }] = [guard, policyOf(guard), attachment];
  const isUntracked = policy.untracked === true;
  const additions = [
    ...listenerAccess(attachment, listeners, {
      mayConnect: !isUntracked && !operator?.isQuarantined,
    }),
    ...(isAdopted ? turnedFlows(id, policy) : []),
  ];
  if (!operator || ruleSetId === undefined)
    return [...guardFlows(attachment, policy), ...additions];

  const isPinned = guard.kind === 'filter';
  const onward = (direction: Direction) => (isPinned ? pass : passUnpinned)(direction, attachment);
  const port = {
    ...operator,
    id,
    ruleSetId,
    isUntracked,
    isAdopted: isAdopted && isPinned,
    isNewlyTracked,
    isRouter: !policy.dhcpClientOnly,
    onward,
  };
  const flows = isPinned
    ? underOperator([...trackingFlows(attachment, policy), ...additions], port)
    : unpinnedFlows(attachment, guard.mac, port);
  return isUntracked ? withoutConntrack(flows) : flows;
}
