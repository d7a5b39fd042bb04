import { fieldError, isServiceError, ServiceError } from '@/lib/model/errors';
import {
  addressEntries,
  addressGroupCreate,
  addressGroupOutput,
  addressGroupUpdate,
} from '@/lib/model/schemas/address-groups';
import {
  portEntries,
  portGroupCreate,
  portGroupOutput,
  portGroupUpdate,
} from '@/lib/model/schemas/port-groups';
import { ruleCreate, ruleOutput, ruleUpdate } from '@/lib/model/schemas/rules';
import {
  securityGroupCreate,
  securityGroupOutput,
  securityGroupUpdate,
} from '@/lib/model/schemas/security-groups';
import { shareCreate, shareOutput, shareUpdate } from '@/lib/model/schemas/shares';
import { validate } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';
import {
  addressGroupListing,
  getAddressGroup,
  listAddressGroups,
} from '@/lib/resources/address-groups/read';
import * as addressGroups from '@/lib/resources/address-groups/write';
import { getPortGroup, listPortGroups, portGroupListing } from '@/lib/resources/port-groups/read';
import * as portGroups from '@/lib/resources/port-groups/write';
import { deleteRule, updateRule } from '@/lib/resources/rules/change';
import { createRule, createRules } from '@/lib/resources/rules/create';
import { getRule, listRules, ruleListing } from '@/lib/resources/rules/read';
import {
  getSecurityGroup,
  listSecurityGroups,
  securityGroupListing,
} from '@/lib/resources/security-groups/read';
import * as securityGroups from '@/lib/resources/security-groups/write';
import { getShare, listShares, shareListing } from '@/lib/resources/shares/read';
import { createShare, deleteShare, updateShare } from '@/lib/resources/shares/write';

import type { Resource } from './resource';
import { groupsForStockClients, rulesForStockClients } from './stock-clients';

/** The API reference needs only the names of a listing's filters. */
const NOBODY = { projectId: '' };

export const groupResources: Resource[] = [
  {
    name: 'port_group',
    plural: 'port_groups',
    title: 'Port groups',
    schemas: { create: portGroupCreate, update: portGroupUpdate, output: portGroupOutput },
    listing: portGroupListing,
    taggedAs: 'port_group',
    list: listPortGroups,
    get: getPortGroup,
    create: portGroups.createPortGroup,
    update: portGroups.updatePortGroup,
    remove: portGroups.deletePortGroup,
    actions: {
      add_ports: { summary: 'Add entries', body: portEntries, run: portGroups.addPorts },
      remove_ports: { summary: 'Remove entries', body: portEntries, run: portGroups.removePorts },
    },
  },
  {
    name: 'security_group',
    plural: 'security_groups',
    title: 'Security groups',
    schemas: {
      create: securityGroupCreate,
      update: securityGroupUpdate,
      output: securityGroupOutput,
    },
    listing: securityGroupListing(NOBODY),
    taggedAs: 'security_group',
    list: listSecurityGroups,
    get: getSecurityGroup,
    create: securityGroups.createSecurityGroup,
    update: securityGroups.updateSecurityGroup,
    remove: securityGroups.deleteSecurityGroup,
    overridesFor: groupsForStockClients,
  },
  {
    name: 'security_group_rule',
    plural: 'security_group_rules',
    title: 'Rules',
    schemas: { create: ruleCreate, update: ruleUpdate, output: ruleOutput },
    listing: ruleListing,
    taggedAs: 'rule',
    list: listRules,
    get: getRule,
    create: createRule,
    createMany: createRules,
    update: updateRule,
    remove: deleteRule,
    overridesFor: rulesForStockClients,
  },
  {
    name: 'address_group',
    plural: 'address_groups',
    title: 'Address groups',
    schemas: { create: addressGroupCreate, update: addressGroupUpdate, output: addressGroupOutput },
    listing: addressGroupListing(NOBODY),
    taggedAs: 'address_group',
    list: listAddressGroups,
    get: getAddressGroup,
    create: (write, input) => addressGroups.createAddressGroup(write, refuseBareAddresses(input)),
    update: (write, target, input) =>
      addressGroups.updateAddressGroup(write, target, input).catch((error: unknown) => {
        // Neutron answers a share's target with 404 here, and Tempest insists on it.
        const isTarget =
          isServiceError(error) && error.status === 403 && write.actor.role === 'member';
        throw isTarget ? new ServiceError('HTTPNotFound', error.message) : error;
      }),
    remove: addressGroups.deleteAddressGroup,
    actions: {
      add_addresses: {
        summary: 'Add entries',
        body: addressEntries,
        run: addressGroups.addAddresses,
      },
      remove_addresses: {
        summary: 'Remove entries',
        body: addressEntries,
        run: addressGroups.removeAddresses,
      },
    },
  },
  {
    name: 'rbac_policy',
    plural: 'rbac_policies',
    title: 'Shares',
    schemas: { create: shareCreate, update: shareUpdate, output: shareOutput },
    listing: shareListing,
    list: listShares,
    get: getShare,
    create: createShare,
    update: updateShare,
    remove: deleteShare,
  },
];

/** Neutron takes a bare address in add_addresses but not in a create, and Tempest insists on it. */
function refuseBareAddresses(input: unknown): unknown {
  const bare = validate(addressGroupCreate, input).addresses?.find((entry) => !entry.includes('/'));
  if (bare === undefined) return input;
  const message = `Invalid input for addresses: ${quoted(bare)} is not a prefix such as 192.0.2.1/32.`;
  throw fieldError('HTTPBadRequest', 'addresses', message);
}
