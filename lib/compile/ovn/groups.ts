import { type Family, formatHostOrPrefix, networkOf, type Prefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import type { Rule } from '@/lib/policy/rule';

import { mergeRules } from '../merge-rules';
import { type ObjectKey, objectKey } from '../object-key';
import { compileRule } from './acl';
import { addressGroupName, addressSetUuid, groupAddressesName, memberSetName } from './names';
import { type DesiredRow, type Element, type Fragment, fragment, type GroupRule } from './rows';

const FAMILIES: readonly Family[] = [4, 6];

/** The label that lists the ids of an ACL's rules. */
export const RULE_KEY = 'portcullis:security_group_rule_id';

/** It needs its group. */
export type AclRow = Extract<DesiredRow, { table: 'ACL' }> & { needs: string };

/** A member set and its address sets. Interfaces and rules fill them. */
export function compileSecurityGroup(id: string): Fragment {
  const labels = { 'portcullis:security_group_id': id };
  return fragment({
    rows: [
      { table: 'Port_Group', uuid: id, columns: { name: memberSetName(id) }, labels },
      ...addressSets(id, groupAddressesName, labels),
    ],
  });
}

export function compileAddressGroup(id: string, prefixes: readonly Prefix[]): Fragment {
  return fragment({
    rows: addressSets(id, addressGroupName, { 'portcullis:address_group_id': id }),
    elements: prefixes.map((prefix) => addressElement(id, prefix)),
  });
}

export function compileGroupRule(rule: Rule, stateful: boolean): Fragment {
  // If it has no match it throws here, and takes no other rule's ACL with it.
  compileRule(rule, stateful);
  return fragment({
    rule: { rule, stateful },
    within: [objectKey('security_group', rule.groupId)],
    reads: objectsNamedBy(rule),
  });
}

/** For rules of one group. Each ACL has the id of one of its rules, so their status covers it. */
export function compileGroupAcls(rules: readonly GroupRule[]): AclRow[] {
  const stateful = rules.every((each) => each.stateful);
  return mergeRules(rules.map(({ rule }) => rule)).flatMap((merged): AclRow | [] => {
    const columns = compileRule(merged, stateful);
    const labels = { [RULE_KEY]: merged.parts.map(({ id }) => id).join(' ') };
    return columns ? { table: 'ACL', uuid: merged.id, columns, labels, needs: merged.groupId } : [];
  });
}

export function placeAcls(rows: AclRow[]): Fragment {
  const elements = rows.map(({ uuid, needs }): Element => {
    return { row: needs, column: 'acls', value: uuid };
  });
  return fragment({ rows, elements });
}

/** The entries that stay in a long list stay the same objects. */
const printed = remembered((prefix: Prefix) => formatHostOrPrefix(networkOf(prefix)));

export function addressElement(ownerId: string, prefix: Prefix): Element {
  return {
    row: addressSetUuid(ownerId, prefix.family),
    column: 'addresses',
    value: printed(prefix),
  };
}

function addressSets(
  id: string,
  nameOf: (id: string, family: Family) => string,
  labels: Record<string, string>,
): DesiredRow[] {
  return FAMILIES.map((family) => ({
    table: 'Address_Set',
    uuid: addressSetUuid(id, family),
    columns: { name: nameOf(id, family) },
    labels,
  }));
}

function objectsNamedBy({ selector, remote }: Rule): ObjectKey[] {
  const keys: ObjectKey[] = [];
  if (selector.kind === 'ports' && selector.portGroupId) {
    keys.push(objectKey('port_group', selector.portGroupId));
  }
  if (remote.kind === 'group') keys.push(objectKey('security_group', remote.id));
  if (remote.kind === 'address-group') keys.push(objectKey('address_group', remote.id));
  return keys;
}
