import type { Target, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import type { ShownOperatorPolicy } from '@/lib/model/schemas/operator-policies';
import { validate } from '@/lib/model/validate';
import { closureOf } from '@/lib/policy/guardrails/as-policy';
import { formatPrefix } from '@/lib/policy/prefix';
import { toFields } from '@/lib/policy/rule';
import { createAddressGroup } from '@/lib/resources/address-groups/write';
import { policyHeading } from '@/lib/resources/operator-policies/edit';
import {
  createOperatorPolicy,
  openOperatorPolicies,
} from '@/lib/resources/operator-policies/write';

import { getGuardrail } from './read';

/** Makes the policy that denies what a guardrail forbids. A long list of addresses becomes a group of the policy's name. */
export async function closeGuardrail(
  write: Write,
  { id, revision }: Target,
  input: unknown,
): Promise<ShownOperatorPolicy> {
  await openOperatorPolicies(write);
  const guardrail = await getGuardrail(write, id);
  if (revision !== undefined && revision !== guardrail.revision_number) {
    const message = 'The guardrail was changed meanwhile.';
    throw new ServiceError('RevisionNumberConstraintFailed', message);
  }
  const heading = validate(policyHeading, input);
  const addresses = closureOf(guardrail, '').addresses.map(formatPrefix);
  const list = { name: heading.name, description: 'Made from a guardrail', addresses };
  const listId = addresses.length > 0 ? (await createAddressGroup(write, list)).id : '';
  const rules = closureOf(guardrail, listId).rules.map((rule) => ({
    ...toFields(rule),
    action: rule.action,
  }));
  return createOperatorPolicy(write, { ...heading, rules });
}
