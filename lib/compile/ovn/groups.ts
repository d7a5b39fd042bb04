import { type Family, formatHostOrPrefix, networkOf, type Prefix } from '@/lib/policy/prefix';
import type { Rule } from '@/lib/policy/rule';

import { type ObjectKey, objectKey } from '../object-key';
import { compileRule } from './acl';
import { addressGroupName, addressSetUuid, groupAddressesName, memberSetName } from './names';
import { type DesiredRow, type Element, type Fragment, fragment } from './rows';

const FAMILIES: readonly Family[] = [4, 6];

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
  const relations = { within: [objectKey('security_group', rule.groupId)], reads: sourcesOf(rule) };
  const columns = compileRule(rule, stateful);
  if (!columns) return fragment(relations);
  const labels = { 'portcullis:security_group_rule_id': rule.id };
  return {
    rows: [{ table: 'ACL', uuid: rule.id, columns, labels, needs: rule.groupId }],
    elements: [{ row: rule.groupId, column: 'acls', value: rule.id }],
    ...relations,
  };
}

export function addressElement(ownerId: string, prefix: Prefix): Element {
  const value = formatHostOrPrefix(networkOf(prefix));
  return { row: addressSetUuid(ownerId, prefix.family), column: 'addresses', value };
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

function sourcesOf({ selector, remote }: Rule): ObjectKey[] {
  const keys: ObjectKey[] = [];
  if (selector.kind === 'ports' && selector.portGroupId) {
    keys.push(objectKey('port_group', selector.portGroupId));
  }
  if (remote.kind === 'group') keys.push(objectKey('security_group', remote.id));
  if (remote.kind === 'address-group') keys.push(objectKey('address_group', remote.id));
  return keys;
}
