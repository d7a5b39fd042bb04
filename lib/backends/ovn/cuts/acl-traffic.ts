import { type Bounds, compileMatch, type MatchScope } from '@/lib/compile/ovn/match';
import { exactly, isExact } from '@/lib/compile/ovn/match/bounds';
import { addressSetUuid } from '@/lib/compile/ovn/names';
import { UNFRAGMENTED } from '@/lib/compile/ovn/operator/services';
import { splitPorts } from '@/lib/compile/ovn/split-ports';
import { type Family, storedPrefix } from '@/lib/policy/prefix';
import { protocolNumber } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';
import { type AddressSet, addressSet } from '@/lib/policy/sets/address-set';
import { meets } from '@/lib/policy/sets/edges';
import { servicesOf } from '@/lib/policy/sets/service-set';
import {
  intersectTraffic,
  type TrafficSet,
  trafficSet,
  unionTraffic,
} from '@/lib/policy/sets/traffic-set';

import type { DesiredState } from '../desired';
import { addressesOf } from './revise';

export const DIRECTIONS = { ingress: 'to-lport', egress: 'from-lport' } as const;

export type RuleAcl = Readonly<Record<'direction' | 'match' | 'action', string>>;

/** What the ACL selects for a member of its group. A connection is judged by a whole packet. */
export function aclTraffic(acl: RuleAcl, addressSet: MatchScope['addressSet']): Bounds {
  const direction = acl.direction === DIRECTIONS.ingress ? 'ingress' : 'egress';
  const read = (match: string): Bounds =>
    compileMatch(match, { direction, addressSet })({ name: '', isIn: () => true });
  const whole = acl.match.replace(` && ${UNFRAGMENTED}`, '');
  const split = splitPorts(whole);
  const rest = split && read(split.rest);
  if (!split || !rest || !isExact(rest)) return read(whole);
  const selector = { kind: 'ports', ports: split.ports, portGroupId: null } as const;
  const services = servicesOf({ protocol: protocolNumber(split.protocol) ?? null, selector });
  const listed = trafficSet({ addresses: addressesOf([rest.surely]), services });
  return exactly(intersectTraffic(rest.surely, listed));
}

/**
 * What groups will admit once the desired rows are written. It is right only for the addresses in
 * `focus`: an address set can be huge, and mostly one of its entries matters.
 */
export class DesiredTraffic {
  private readonly byGroup = new Map<string, TrafficSet>();
  private readonly bySetName = new Map<string, string[]>();

  constructor(
    private readonly desired: DesiredState,
    private readonly focus: AddressSet,
  ) {}

  admittedBy(groups: readonly string[], direction: Direction): TrafficSet {
    return unionTraffic(groups.map((group) => this.ofGroup(group, direction)));
  }

  /** A group's ACLs are all of one kind. */
  isStateless(group: string): boolean {
    const [first = ''] = this.desired.elementsOf(group, 'acls').keys();
    const row = this.desired.rows.get(first);
    return row?.table === 'ACL' && row.columns.action === 'allow-stateless';
  }

  private ofGroup(group: string, direction: Direction): TrafficSet {
    const key = `${group} ${direction}`;
    let traffic = this.byGroup.get(key);
    if (!traffic) {
      const ofAcls = [...this.desired.elementsOf(group, 'acls').keys()].flatMap((uuid) => {
        const row = this.desired.rows.get(uuid);
        if (row?.table !== 'ACL' || row.columns.direction !== DIRECTIONS[direction]) return [];
        return [aclTraffic(row.columns, (name) => this.entriesOf(name)).surely];
      });
      this.byGroup.set(key, (traffic = unionTraffic(ofAcls)));
    }
    return traffic;
  }

  private entriesOf(name: string): string[] {
    let entries = this.bySetName.get(name);
    if (!entries) {
      const [, id = '', family] = /^[as]g_(\w{36})_ip([46])$/.exec(name) ?? [];
      const uuid = addressSetUuid(id.replaceAll('_', '-'), Number(family) as Family);
      entries = [...this.desired.elementsOf(uuid, 'addresses').keys()].filter((entry) =>
        meets(addressSet([storedPrefix(entry)]), this.focus),
      );
      this.bySetName.set(name, entries);
    }
    return entries;
  }
}
