import { objectKey } from '@/lib/compile/object-key';

import type { AddressGroup } from '../schemas/address-groups';
import type { PortGroup } from '../schemas/port-groups';
import type { SecurityGroupRule } from '../schemas/rules';
import type { SecurityGroup } from '../schemas/security-groups';
import type { Share } from '../schemas/shares';
import { type KindDescriptor, lastState, NOT_ENFORCED } from './descriptor';

export const rule = {
  noun: 'rule',
  audience: 'project',
  parent: 'security_group_id',
  references: {
    security_group_id: true,
    port_group_id: true,
    remote_group_id: true,
    remote_address_group_id: true,
  },
  keys: (change) => [
    objectKey('rule', change.id),
    objectKey('rule_set', lastState(change).security_group_id),
  ],
  awaited: (change) => ({ kind: 'security_group', id: lastState(change).security_group_id }),
  resource: {
    table: 'securitygrouprules',
    model: (db) => db.rule,
    quota: { name: 'security_group_rule', limit: 10_000, isManageable: true },
    hasName: false,
    hasTags: true,
    isShareable: false,
  },
} as const satisfies KindDescriptor<SecurityGroupRule>;

export const securityGroup = {
  noun: 'security group',
  audience: 'project',
  parent: null,
  references: {},
  keys({ id, before, after }) {
    // Once a group is deleted, nothing in the database leads to the rules that went with it.
    const gone = after ? [] : (before?.security_group_rules ?? []);
    return [objectKey('security_group', id), ...gone.map((each) => objectKey('rule', each.id))];
  },
  awaited: () => null,
  resource: {
    table: 'securitygroups',
    model: (db) => db.securityGroup,
    quota: { name: 'security_group', limit: 100, isManageable: true },
    hasName: true,
    hasTags: true,
    isShareable: true,
  },
} as const satisfies KindDescriptor<SecurityGroup>;

export const portGroup = {
  noun: 'port group',
  audience: 'project',
  parent: null,
  references: {},
  keys: ({ id }) => [objectKey('port_group', id)],
  awaited: ({ id, before }) => (before ? { kind: 'port_group', id } : null),
  resource: {
    table: 'security_groups_port_groups',
    model: (db) => db.portGroup,
    quota: { name: 'port_group', limit: 100, isManageable: true },
    hasName: true,
    hasTags: true,
    isShareable: true,
  },
} as const satisfies KindDescriptor<PortGroup>;

export const addressGroup = {
  noun: 'address group',
  audience: 'project',
  parent: null,
  references: {},
  keys: ({ id }) => [objectKey('address_group', id)],
  awaited: ({ id, before }) => (before ? { kind: 'address_group', id } : null),
  resource: {
    table: 'address_groups',
    model: (db) => db.addressGroup,
    quota: { name: 'address_group', limit: 1000, isManageable: false },
    hasName: true,
    hasTags: true,
    isShareable: true,
  },
} as const satisfies KindDescriptor<AddressGroup>;

export const share = {
  noun: 'share',
  audience: 'project',
  parent: 'object_id',
  references: { object_id: true, target_tenant: true },
  ...NOT_ENFORCED,
  resource: {
    table: 'rbac_policies',
    model: (db) => db.share,
    quota: { name: 'rbac_policy', limit: 1000, isManageable: false },
    hasName: false,
    hasTags: false,
    isShareable: false,
  },
} as const satisfies KindDescriptor<Share>;
