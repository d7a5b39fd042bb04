import { compileAcl } from '@/lib/compile/director/acl';
import { lessWhatIsDenied } from '@/lib/compile/director/narrowed';
import {
  compilePolicy,
  compileRackPolicy,
  inMonitorMode,
  withoutGuard,
} from '@/lib/compile/director/policy';
import type { Prisma } from '@/lib/db/database';
import type { HostObject } from '@/lib/formats/agent-protocol';
import type { PortPolicy } from '@/lib/formats/port-security';
import { quarantineOf } from '@/lib/model/schemas/quarantine';
import { groupRulesOf } from '@/lib/policy/evaluator';
import { storedMac } from '@/lib/policy/mac';
import { isShutBy } from '@/lib/policy/operator/policy';
import { storedPrefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';

import type { GroupAcls } from './load-groups';
import type { OperatorLayer } from './operator-rules';

export const WITH_GUARD = {
  adoption: true,
  network: { select: { admin_state_up: true } },
  fixed_ips: { orderBy: { position: 'asc' } },
  address_pairs: { orderBy: { position: 'asc' } },
  memberships: { orderBy: { security_group_id: 'asc' } },
  instance: true,
} satisfies Prisma.InterfaceInclude;

export type Row = Prisma.InterfaceGetPayload<{ include: typeof WITH_GUARD }>;

export type Guard = HostObject['guard'];

export interface GuardSource {
  row: Row;
  acls: GroupAcls;
  layer: OperatorLayer;
  isRackSwitch: boolean;
}

const QUARANTINED: Guard = { kind: 'shut', reason: 'It is in quarantine.' };

export function groupsOf({ memberships }: Row): string[] {
  return memberships.map(({ security_group_id }) => security_group_id);
}

/** Monitor mode and a quarantine take the place of stateless groups. */
export function isTracked({ row, acls }: GuardSource): boolean {
  return (
    row.enforcement_mode === 'monitor' ||
    row.quarantined_at !== null ||
    acls.areStateful(groupsOf(row))
  );
}

export function guardOf(source: GuardSource): Guard {
  const { row, acls, layer, isRackSwitch } = source;
  const quarantine = quarantineOf(row);
  if (isShutBy(quarantine)) return QUARANTINED;
  if (!row.admin_state_up || !row.network.admin_state_up)
    return { kind: 'shut', reason: 'Its admin state is down.' };
  const operator = layer.sent && {
    ruleSet: layer.sent.ruleSet.name,
    isStateless: isRackSwitch || !isTracked(source),
    isQuarantined: quarantine !== undefined,
  };
  if (!row.port_security_enabled) {
    return operator
      ? {
          kind: 'unpinned',
          mac: storedMac(row.mac_address),
          isRouter: !row.dhcp_ra_guard && !quarantine,
          operator,
        }
      : { kind: 'open' };
  }
  if (quarantine)
    return { kind: 'filter', policy: pinned(source, { ingress: [], egress: [] }), operator };
  const enforcing = pinned(source, acls.of(groupsOf(row)));
  const policy = row.enforcement_mode === 'monitor' ? inMonitorMode(enforcing) : enforcing;
  return { kind: 'filter', policy: row.dhcp_ra_guard ? policy : withoutGuard(policy), operator };
}

const narrowedAcls = remembered<OperatorLayer, Map<string, PortPolicy['acl']>>(() => new Map());

/** For an agent that would ignore operator rules. Throws if what is left of the groups' rules is too much for it. */
export function guardForOldAgent(source: GuardSource): Guard {
  const { row, acls, layer, isRackSwitch } = source;
  if (row.quarantined_at) return QUARANTINED;
  if (!row.port_security_enabled) return { kind: 'open' };
  const isMonitored = row.enforcement_mode === 'monitor';
  const key = isMonitored ? `monitor ${isRackSwitch}` : groupsOf(row).join();
  let acl = narrowedAcls(layer).get(key);
  if (!acl) {
    const groups = acls.policyOf(isMonitored ? [] : groupsOf(row));
    const everything = groupRulesOf({ rules: [], portSecurity: false }).map((rule, at) => ({
      ...rule,
      id: `monitor-${at}`,
    }));
    const statelessGroups = new Set(isRackSwitch ? everything.map(({ groupId }) => groupId) : []);
    acl = compileAcl(
      lessWhatIsDenied(
        isMonitored ? { ...groups, rules: everything, statelessGroups } : groups,
        layer.rules,
      ),
    );
    narrowedAcls(layer).set(key, acl);
  }
  const policy = pinned(source, acl);
  return { kind: 'filter', policy: row.dhcp_ra_guard ? policy : withoutGuard(policy) };
}

function pinned({ row, isRackSwitch }: GuardSource, acl: PortPolicy['acl']): PortPolicy {
  const mac = storedMac(row.mac_address);
  const held = [...row.fixed_ips, ...row.address_pairs].map((each) => ({
    mac: 'mac_address' in each ? storedMac(each.mac_address) : mac,
    prefix: storedPrefix(each.ip_address),
  }));
  const pin = { mac, prefixes: held.flatMap((each) => (each.mac === mac ? each.prefix : [])) };
  const pairs = held.filter((each) => each.mac !== mac);
  return isRackSwitch ? compileRackPolicy(pin, pairs, acl) : compilePolicy(pin, acl);
}
