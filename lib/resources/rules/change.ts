import type { z } from 'zod';

import { openForChange } from '@/lib/model/access';
import { announceDelete, announceUpdate } from '@/lib/model/announce';
import type { Target, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { ruleUpdate, type SecurityGroupRule } from '@/lib/model/schemas/rules';
import { nextRevision } from '@/lib/model/schemas/standard';
import { validate } from '@/lib/model/validate';
import { fingerprintOf } from '@/lib/policy/normalize-rule';
import { portProtocol, protocolNumber } from '@/lib/policy/protocol';
import type { RuleFields } from '@/lib/policy/rule';

import { claimReferences, findDuplicate, refuseDuplicates, toColumns } from './checks';
import { reviseGroups } from './create';
import { getRule, presentRule } from './read';

type RuleChanges = z.infer<typeof ruleUpdate>;

/** Edits a rule in place. Attributes that are left out keep their values. */
export async function updateRule(
  write: Write,
  target: Target,
  input: unknown,
): Promise<SecurityGroupRule> {
  const before = await openForChange(write, target, getRule);
  const given = withoutUndefined(validate(ruleUpdate, input));
  const columns = toColumns({ ...before, ...given });
  refuseUnstatedWidening(before, columns, given);

  await claimReferences(write, before.project_id, [columns]);
  if (columns.fingerprint !== fingerprintOf(before)) {
    const wanted = [{ ...columns, security_group_id: before.security_group_id }];
    refuseDuplicates(wanted, await findDuplicate(write, wanted));
  }
  const { description, expires_at } = given;
  const row = await write.db.rule.update({
    where: { id: before.id },
    data: { ...columns, description, expires_at, ...nextRevision() },
  });
  await reviseGroups(write, [before.security_group_id]);
  return announceUpdate(write, 'rule', before, presentRule(row));
}

export async function deleteRule(write: Write, target: Target): Promise<void> {
  const before = await openForChange(write, target, getRule);
  await write.db.rule.delete({ where: { id: before.id } });
  await reviseGroups(write, [before.security_group_id]);
  announceDelete(write, 'rule', before);
}

/** Detaching a group looks like closing something, but a null means "all". The caller must say so. */
function refuseUnstatedWidening(before: RuleFields, after: RuleFields, given: RuleChanges): void {
  const statesPorts = 'port_range_min' in given && 'port_range_max' in given;
  if (before.port_group_id !== null && after.port_group_id === null && !statesPorts) {
    const message =
      'Without its port group this rule would admit every port. Also give port_range_min and port_range_max; both null means every port.';
    throw fieldError('SecurityGroupRuleParameterConflict', 'port_group_id', message);
  }
  if (namesGroup(before) && !namesGroup(after) && !('remote_ip_prefix' in given)) {
    const message =
      'Without its remote group this rule would admit every address. Also give remote_ip_prefix; null means every address.';
    throw fieldError('SecurityGroupRuleParameterConflict', 'remote_ip_prefix', message);
  }
  if (
    before.port_range_min !== null &&
    rangeMeaning(before) !== rangeMeaning(after) &&
    !statesPorts
  ) {
    const message =
      'With this protocol port_range_min and port_range_max mean something else. Give them again.';
    throw fieldError('SecurityGroupRuleParameterConflict', 'protocol', message);
  }
}

function namesGroup(rule: RuleFields): boolean {
  return rule.remote_group_id !== null || rule.remote_address_group_id !== null;
}

/** The range holds ports, or a type and code, which ICMP and ICMPv6 number differently. */
function rangeMeaning({ protocol }: RuleFields): 'ports' | number | null {
  const number = protocolNumber(protocol ?? '') ?? null;
  return portProtocol(number) ? 'ports' : number;
}

/** A server action can send `undefined`, which must mean "left out" and never "cleared". */
function withoutUndefined(given: RuleChanges): RuleChanges {
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
}
