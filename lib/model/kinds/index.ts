import type { Db } from '@/lib/db/database';

import type { AddressGroup } from '../schemas/address-groups';
import type { Interface } from '../schemas/interfaces';
import type { Network } from '../schemas/networks';
import type { ShownOperatorPolicy } from '../schemas/operator-policies';
import type { PortGroup } from '../schemas/port-groups';
import type { SecurityGroupRule } from '../schemas/rules';
import type { SecurityGroup } from '../schemas/security-groups';
import type { Share } from '../schemas/shares';
import type { Subnet } from '../schemas/subnets';
import type { KindDescriptor, ResourceTable, ResourceTraits } from './descriptor';
import * as groups from './groups';
import * as hosts from './hosts';
import * as networks from './networks';
import { operatorPolicy } from './operator';
import * as records from './records';

/** What a change of each kind carries. `object` is for a kind whose states are only logged. */
export interface KindStates {
  rule: SecurityGroupRule;
  security_group: SecurityGroup;
  port_group: PortGroup;
  address_group: AddressGroup;
  interface: Interface;
  instance: object;
  network: Network;
  subnet: Subnet;
  share: Share;
  cluster: object;
  guardrail: object;
  operator_policy: ShownOperatorPolicy;
  log: object;
  host: object;
  chassis: object;
  binding: object;
  adoption: object;
  withdrawal: hosts.Withdrawal;
  rack_switch: object;
  shut_tap: object;
  wiring: object;
  port_security: object;
  balancer: object;
  manifest: object;
  quota: object;
  project: object;
  user: object;
  role_assignment: object;
  application_credential: object;
}

export type ObjectKind = keyof KindStates;

/** In the order in which the activity page offers them. */
export const KINDS = {
  rule: groups.rule,
  security_group: groups.securityGroup,
  port_group: groups.portGroup,
  address_group: groups.addressGroup,
  interface: networks.networkInterface,
  instance: networks.instance,
  network: networks.network,
  subnet: networks.subnet,
  share: groups.share,
  cluster: records.cluster,
  guardrail: records.guardrail,
  operator_policy: operatorPolicy,
  log: records.log,
  host: hosts.host,
  chassis: hosts.chassis,
  binding: hosts.binding,
  adoption: hosts.adoption,
  withdrawal: hosts.withdrawal,
  rack_switch: hosts.rackSwitch,
  shut_tap: hosts.shutTap,
  wiring: hosts.wiring,
  port_security: hosts.portSecurity,
  balancer: records.balancer,
  manifest: records.manifest,
  quota: records.quota,
  project: records.project,
  user: records.user,
  role_assignment: records.roleAssignment,
  application_credential: records.applicationCredential,
} satisfies { [Kind in ObjectKind]: KindDescriptor<KindStates[Kind]> };

export const OBJECT_KINDS = Object.keys(KINDS) as ObjectKind[];

/** The resources that have these traits, as in `ResourceKind<{ hasTags: true }>`. */
export type ResourceKind<Traits = object> = {
  [Kind in ObjectKind]: (typeof KINDS)[Kind]['resource'] extends Traits & object ? Kind : never;
}[ObjectKind];

export const RESOURCE_KINDS = OBJECT_KINDS.filter(
  (kind): kind is ResourceKind => KINDS[kind].resource !== null,
);

export function resourcesWith<Trait extends keyof ResourceTraits & `${'has' | 'is'}${string}`>(
  trait: Trait,
): ResourceKind<Record<Trait, true>>[] {
  return RESOURCE_KINDS.filter((kind) => KINDS[kind].resource[trait]) as ResourceKind<
    Record<Trait, true>
  >[];
}

/** The log may hold a kind that this version does not know. */
export function descriptorOf(kind: string): Pick<KindDescriptor, 'noun' | 'parent'> | undefined {
  return Object.hasOwn(KINDS, kind) ? KINDS[kind as ObjectKind] : undefined;
}

export function nounOf(kind: string): string {
  return descriptorOf(kind)?.noun ?? kind.replaceAll('_', ' ');
}

export function resourceTable(db: Db, kind: ResourceKind): ResourceTable {
  return KINDS[kind].resource.model(db);
}
