// What the clients of stock Neutron get in place of what they would misread.
import type { Read } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';
import type { SecurityGroup } from '@/lib/model/schemas/security-groups';
import { findRange, getRange } from '@/lib/resources/rules/ranges/find';
import { withRanges } from '@/lib/resources/rules/ranges/groups';
import { listRanges } from '@/lib/resources/rules/ranges/list';
import { createBesideRanges, deleteRange, updateRange } from '@/lib/resources/rules/ranges/write';
import { getSecurityGroup, listSecurityGroups } from '@/lib/resources/security-groups/read';
import { updateSecurityGroup } from '@/lib/resources/security-groups/write';

import type { Call } from '../route';
import { hasKey } from './request';
import type { Overrides } from './resource';

const LIBRARIES = /openstacksdk|keystoneauth|python-neutronclient|gophercloud/i;
const TERRAFORM = /terraform|opentofu/i;
const PORT_GROUP = 'port_group_id';

/** `inputs` are the objects in the request's body. */
export function rulesForStockClients(call: Call, inputs: readonly unknown[]): Overrides {
  if (!knowsNoPortGroups(call, inputs)) return {};
  return {
    listPage: listRanges,
    get: getRange,
    create: async (write, input) =>
      (await createBesideRanges(write, [input]))[0] as SecurityGroupRule,
    createMany: createBesideRanges,
    update: updateRange,
    remove: (write, target) =>
      deleteRange(write, target, (rule) => refuseWiderReplacement(userAgentOf(call), rule)),
    storedId: async (read, id) => (await findRange(read, id)).rule.id,
  };
}

export function groupsForStockClients(call: Call, inputs: readonly unknown[]): Overrides {
  const fields = call.request.method === 'GET' ? call.query.getAll('fields').filter(Boolean) : [];
  const showsRules = fields.length === 0 || fields.includes('security_group_rules');
  if (!showsRules || !knowsNoPortGroups(call, inputs)) return {};
  const one = async (read: Read, group: SecurityGroup): Promise<SecurityGroup> =>
    (await withRanges(read, [group]))[0] as SecurityGroup;
  return {
    list: async (read, query) => withRanges(read, await listSecurityGroups(read, query)),
    get: async (read, id) => one(read, await getSecurityGroup(read, id)),
    update: async (write, target, input) =>
      one(write, await updateSecurityGroup(write, target, input)),
  };
}

function userAgentOf({ request }: Call): string {
  return request.headers.get('user-agent') ?? '';
}

/** A program that names the attribute knows it, whichever library it is built on. */
function knowsNoPortGroups(call: Call, inputs: readonly unknown[]): boolean {
  const { query } = call;
  const named = [...query.keys(), ...query.getAll('fields'), ...query.getAll('sort_key')];
  const namesIt = named.includes(PORT_GROUP) || inputs.some((input) => hasKey(input, PORT_GROUP));
  return LIBRARIES.test(userAgentOf(call)) && !namesIt;
}

/** Terraform edits a rule by deleting it and making it again, from the attributes that it knows. */
function refuseWiderReplacement(userAgent: string, rule: SecurityGroupRule): void {
  if (!TERRAFORM.test(userAgent)) return;
  const refuse = (cause: string): never => {
    const remedy = 'Edit or delete it in the panel, or delete it with the openstack command.';
    throw new ServiceError('Conflict', `${cause} ${remedy}`);
  };
  if (rule.expires_at) {
    refuse(
      `This rule expires at ${rule.expires_at}. Terraform cannot see that, and a replacement would stay for good.`,
    );
  }
  if (rule.remote_address_group_id && !knowsAddressGroups(userAgent)) {
    refuse(
      'This rule admits an address group. Before version 3.2 the Terraform provider cannot see that, and a replacement would admit every address.',
    );
  }
}

/** The provider has given its version since 2.1. A build of its own gives a word, and is trusted. */
function knowsAddressGroups(userAgent: string): boolean {
  const [stated, major, minor] = /Provider OpenStack\/(?:v?(\d+)\.(\d+))?/.exec(userAgent) ?? [];
  if (major === undefined) return stated !== undefined;
  return Number(major) > 3 || (Number(major) === 3 && Number(minor) >= 2);
}
