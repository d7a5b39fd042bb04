import { rulesOver, TARGET_COLUMNS, targetOf } from '@/lib/analysis/policy-targets';
import { loadPolicy } from '@/lib/analysis/visible-policy';
import { authorize, byId, notFound, ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { BINDING_FAILED } from '@/lib/model/schemas/binding';
import type { Names } from '@/lib/policy/describe-rule';
import { dhcpServersOf, SERVERS_ANYWHERE } from '@/lib/policy/dhcp';
import type { Endpoint } from '@/lib/policy/explain/endpoint';
import { nameOf } from '@/lib/policy/name-of';
import { storedPrefix } from '@/lib/policy/prefix';
import { agentPlacements, backendOf, unshuttableAmong } from '@/lib/resources/common/placement';
import { chassisAgentOf } from '@/lib/resources/hosts/chassis-agents';

import { knownAddresses } from './known-addresses';

/** An interface in a question. */
export interface Party {
  readonly id: string;
  readonly name: string;
  readonly networkId: string;
  /** False when its binding failed, or it waits for a host. */
  readonly hasPort: boolean;
  readonly groups: readonly { id: string; name: string; project_id: string }[];
  readonly endpoint: Endpoint;
  readonly names: Names;
}

export async function loadParty(read: Read, id: string, field?: string): Promise<Party> {
  authorize(read, 'policy:read');
  const row = await read.db.interface.findFirst({
    where: { ...byId(id), ...ownedBy(read.actor) },
    include: {
      network: { select: { admin_state_up: true, subnets: true } },
      adoption: { select: { port_name: true } },
      binding: TARGET_COLUMNS.binding,
      memberships: TARGET_COLUMNS.memberships,
      fixed_ips: { orderBy: { position: 'asc' } },
      address_pairs: { orderBy: { position: 'asc' } },
    },
  });
  if (!row) notFound('Interface', id, field);

  const groups = await read.db.securityGroup.findMany({
    where: { memberships: { some: { interface_id: row.id } } },
    select: { id: true, name: true, project_id: true, stateful: true },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
  });
  const policy = await loadPolicy(read, {
    security_group_id: { in: groups.map((group) => group.id) },
  });
  const fixed = row.fixed_ips.map((ip) => ({ ...ip, mac_address: row.mac_address }));
  const isUp = row.admin_state_up && row.network.admin_state_up;
  const isOnAgent = (await agentPlacements(read.db, [row])).has(row.id);
  const target = targetOf(row);
  const isUnshuttable = (await unshuttableAmong(read.db, { id: row.id })).size > 0;
  return {
    id: row.id,
    name: nameOf(row),
    networkId: row.network_id,
    hasPort: row.binding ? row.binding.vif_type !== BINDING_FAILED : backendOf(row) !== null,
    groups,
    names: policy.names,
    endpoint: {
      operatorRules: rulesOver(policy.operatorPolicies, target),
      quarantine: target?.quarantine && { ...target.quarantine, reason: row.quarantine_reason },
      canPassBySwitch:
        isUnshuttable && (!!row.quarantined_at || policy.operatorPolicies.length > 0),
      rules: policy.rules,
      addresses: await knownAddresses(read, policy),
      concealed: policy.concealed,
      portSecurity: row.port_security_enabled,
      isMonitored: row.enforcement_mode === 'monitor',
      enabled: isUp || isUnshuttable,
      stateful: groups.every((group) => group.stateful),
      mac: row.mac_address,
      isOnAgent,
      isExempt: !row.dhcp_ra_guard,
      hasChassisAgent: (await chassisAgentOf(read.db, row.adoption?.port_name ?? row.id))?.isLive,
      dhcpServers:
        isOnAgent || row.adoption ? SERVERS_ANYWHERE : dhcpServersOf(row.network.subnets),
      isAddressFree: row.network.subnets.length === 0,
      pin: [...fixed, ...row.address_pairs].map(({ mac_address, ip_address }) => ({
        mac: mac_address,
        prefix: storedPrefix(ip_address),
      })),
    },
  };
}
