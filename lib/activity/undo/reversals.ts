import { changedFields, type Snapshot } from '@/lib/model/changed-fields';
import type { Read, Target, Write } from '@/lib/model/context';
import type { ResourceKind } from '@/lib/model/kinds';
import { formatEntry } from '@/lib/model/schemas/port-group-entries';
import { getAddressGroup } from '@/lib/resources/address-groups/read';
import {
  createAddressGroup,
  deleteAddressGroup,
  replaceAddresses,
  updateAddressGroup,
} from '@/lib/resources/address-groups/write';
import { getInterface } from '@/lib/resources/interfaces/read';
import { deleteInterface, updateInterface } from '@/lib/resources/interfaces/write';
import { getNetwork } from '@/lib/resources/networks/read';
import { createNetwork, deleteNetwork, updateNetwork } from '@/lib/resources/networks/write';
import { getPortGroup } from '@/lib/resources/port-groups/read';
import {
  addPorts,
  createPortGroup,
  deletePortGroup,
  removePorts,
  updatePortGroup,
} from '@/lib/resources/port-groups/write';
import { deleteRule, updateRule } from '@/lib/resources/rules/change';
import { createRule } from '@/lib/resources/rules/create';
import { getRule } from '@/lib/resources/rules/read';
import { getSecurityGroup } from '@/lib/resources/security-groups/read';
import { deleteSecurityGroup, updateSecurityGroup } from '@/lib/resources/security-groups/write';
import { getShare } from '@/lib/resources/shares/read';
import { createShare, deleteShare, updateShare } from '@/lib/resources/shares/write';
import { getSubnet } from '@/lib/resources/subnets/read';
import { createSubnet, deleteSubnet, updateSubnet } from '@/lib/resources/subnets/write';

import { QUARANTINE_KIND } from '../quarantine';
import { operatorPolicyReversal, quarantineReversal } from './operator-reversals';
import { pick, RULE_FIELDS, restoreGroup } from './restore-group';

type Update = (write: Write, target: Target, input: Snapshot) => Promise<unknown>;

/** How the changes of one kind are taken back, by the services that a user would call. */
export interface Reversal {
  /** The attributes that an update can set, beside the tags. */
  fields: readonly string[];
  /** Those that only a create takes. */
  fixed?: readonly string[];
  get(read: Read, id: string): Promise<Snapshot>;
  /** Absent where a new object, with its new id, is no substitute for the deleted one. */
  create?(write: Write, input: Snapshot, deleted: Snapshot): Promise<{ id: string }>;
  /** Given all of `fields` as they should be, and the object as it is. */
  update(write: Write, target: Target, wanted: Snapshot, current: Snapshot): Promise<unknown>;
  remove(write: Write, target: Target): Promise<void>;
}

const LABELS = ['name', 'description'];

/** No other kind can be undone. */
const REVERSALS = {
  rule: {
    fields: RULE_FIELDS,
    fixed: ['security_group_id'],
    get: getRule,
    create: createRule,
    // Every attribute is stated, so that none falls back to "all".
    update: updateRule,
    remove: deleteRule,
  },
  security_group: {
    fields: [...LABELS, 'stateful'],
    get: getSecurityGroup,
    create: restoreGroup,
    update: updateSecurityGroup,
    remove: deleteSecurityGroup,
  },
  port_group: {
    fields: [...LABELS, 'ports'],
    get: getPortGroup,
    create: createPortGroup,
    update: withEntries('ports', formatEntry, [removePorts, addPorts, updatePortGroup]),
    remove: deletePortGroup,
  },
  address_group: {
    fields: [...LABELS, 'addresses'],
    get: getAddressGroup,
    create: createAddressGroup,
    async update(write, target, wanted, current) {
      const { addresses, ...labels } = pick(whatDiffers(wanted, current), [...LABELS, 'addresses']);
      if (addresses) await replaceAddresses(write, target, { addresses });
      if (Object.keys(labels).length > 0) await updateAddressGroup(write, target, labels);
    },
    remove: deleteAddressGroup,
  },
  interface: {
    fields: [
      ...LABELS,
      'admin_state_up',
      'mac_address',
      'fixed_ips',
      'port_security_enabled',
      'dhcp_ra_guard',
      'enforcement_mode',
      'security_groups',
      'allowed_address_pairs',
      'device_id',
      'device_owner',
      'binding:vnic_type',
    ],
    get: getInterface,
    update: (write, target, wanted, current) =>
      updateInterface(write, target, {
        // Unless they are named, pairs follow a changed MAC.
        ...pick(
          wanted,
          wanted.mac_address === current.mac_address ? [] : ['allowed_address_pairs'],
        ),
        ...whatDiffers(wanted, current),
      }),
    remove: deleteInterface,
  },
  network: {
    fields: [...LABELS, 'admin_state_up', 'port_security_enabled', 'mtu'],
    fixed: ['vlan_transparent'],
    get: getNetwork,
    create: createNetwork,
    update: updateNetwork,
    remove: deleteNetwork,
  },
  subnet: {
    fields: [
      ...LABELS,
      'gateway_ip',
      'enable_dhcp',
      'allocation_pools',
      'dns_nameservers',
      'host_routes',
    ],
    fixed: ['network_id', 'cidr', 'ip_version'],
    get: getSubnet,
    create: createSubnet,
    update: updateSubnet,
    remove: deleteSubnet,
  },
  share: {
    fields: ['target_tenant', 'target_project'],
    fixed: ['object_type', 'object_id', 'action'],
    get: getShare,
    create: createShare,
    update: updateShare,
    remove: deleteShare,
  },
  operator_policy: operatorPolicyReversal,
  [QUARANTINE_KIND]: quarantineReversal,
} satisfies Record<ResourceKind | 'operator_policy' | typeof QUARANTINE_KIND, Reversal>;

export function reversalOf(kind: string): Reversal | undefined {
  return Object.hasOwn(REVERSALS, kind) ? REVERSALS[kind as keyof typeof REVERSALS] : undefined;
}

function whatDiffers(wanted: Snapshot, current: Snapshot): Snapshot {
  return pick(wanted, changedFields(wanted, current));
}

/** For a group whose entries are added and removed, and cannot be set as a whole. */
function withEntries<Item>(
  field: string,
  keyOf: (item: Item) => string,
  [remove, add, relabel]: [Update, Update, Update],
): Reversal['update'] {
  const onlyIn = (one: Snapshot, other: Snapshot): Item[] => {
    const common = new Set((other[field] as Item[]).map(keyOf));
    return (one[field] as Item[]).filter((item) => !common.has(keyOf(item)));
  };
  return async (write, target, wanted, current) => {
    const [surplus, missing] = [onlyIn(current, wanted), onlyIn(wanted, current)];
    const labels = pick(whatDiffers(wanted, current), LABELS);
    if (surplus.length > 0) await remove(write, target, { [field]: surplus });
    if (missing.length > 0) await add(write, target, { [field]: missing });
    if (Object.keys(labels).length > 0) await relabel(write, target, labels);
  };
}
