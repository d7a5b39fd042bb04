import type { Snapshot } from '@/lib/model/changed-fields';
import type { Read, Target, Write } from '@/lib/model/context';
import { liftQuarantine, quarantineInterface } from '@/lib/resources/interfaces/quarantine';
import { getInterface } from '@/lib/resources/interfaces/read';
import { getOperatorPolicy } from '@/lib/resources/operator-policies/read';
import {
  createOperatorPolicy,
  deleteOperatorPolicy,
  replaceOperatorPolicy,
} from '@/lib/resources/operator-policies/write';

import { policyRulesIn } from '../names';
import { quarantineTerms } from '../quarantine';
import { hasExpired } from './restore-group';

/** A rule that an undo restored has a new id, which must not stand in the way of the next undo. */
export function withoutRuleIds(policy: Snapshot): Snapshot {
  return { ...policy, rules: policyRulesIn(policy).map(({ id, ...rule }) => rule) };
}

export const operatorPolicyReversal = {
  fields: ['name', 'description', 'priority', 'project_id', 'security_group', 'rules'],
  get: async (read: Read, id: string): Promise<Snapshot> =>
    withoutRuleIds(await getOperatorPolicy(read, id)),
  create(write: Write, input: Snapshot): Promise<{ id: string }> {
    const rules = policyRulesIn(input).filter((rule) => !hasExpired(rule));
    return createOperatorPolicy(write, { ...input, rules });
  },
  update: replaceOperatorPolicy,
  remove: deleteOperatorPolicy,
};

export const quarantineReversal = {
  fields: ['quarantine'],
  get: async (read: Read, id: string): Promise<Snapshot> =>
    quarantineTerms(await getInterface(read, id)),
  update: (write: Write, target: Target, { quarantine }: Snapshot): Promise<unknown> =>
    quarantine ? quarantineInterface(write, target, quarantine) : liftQuarantine(write, target),
  remove: async (write: Write, target: Target): Promise<void> =>
    void (await liftQuarantine(write, target)),
};
