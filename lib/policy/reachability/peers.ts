import { type Filter, remoteAddresses } from '../filter';
import { groupBy } from '../group-by';
import { type Family, type Prefix, PRIVATE_SPACE } from '../prefix';
import { remoteKey } from '../remote-key';
import type { Direction, Rule } from '../rule';
import { type AddressSet, addressSet, wholeFamily } from '../sets/address-set';
import { combineEdges, DIFFERENCE } from '../sets/edges';
import { ALL_SERVICES, servicesOf, type ServiceSet } from '../sets/service-set';
import { either } from './extent';
import { type Zone, zoning } from './zones';

/** The rows and columns that are not security groups. */
export const INTERNET = 'internet';
export const UNFILTERED = 'unfiltered';

export interface Member {
  readonly groupIds: readonly string[];
  readonly portSecurity: boolean;
  readonly fixed: readonly Prefix[];
  readonly pairs: readonly Prefix[];
}

/** Interfaces that are up, with the rules of all their groups. */
export interface Fleet extends Pick<Filter, 'rules' | 'addresses'> {
  readonly members: readonly Member[];
}

/** Interfaces that are in the same groups, and whose addresses no rule tells apart. */
export interface Peer {
  /** The rows and columns that it counts in. */
  readonly parties: readonly string[];
  readonly count: number;
  /** Of its fixed addresses. */
  readonly ownZones: readonly Zone[];
  /** Of every address that it could use. */
  readonly possibleZones: readonly Zone[];
  readonly rules: readonly Rule[];
  admits(direction: Direction, zone: Zone): ServiceSet;
}

const UNRESTRICTED: Pick<Peer, 'rules' | 'admits'> = { rules: [], admits: () => ALL_SERVICES };

/** The internet, and the interfaces that can use an address of the family. */
export function peersOf({ members, rules, addresses }: Fleet, family: Family): Peer[] {
  const inFamily = rules.filter((rule) => rule.family === family);
  const zonesUnder = (some: readonly Rule[]): ((set: AddressSet) => Zone[]) => {
    const remotes = new Map(some.map(({ remote }) => [remoteKey(remote), remote]));
    return zoning(
      new Map(
        [...remotes].map(([key, remote]) => [key, remoteAddresses(remote, family, addresses)]),
      ),
    );
  };
  const zonesOf = zonesUnder(inFamily);
  const everywhere = addressSet([wholeFamily(family)]);
  const anyZone = zonesOf(everywhere);
  const zonesAt = (prefixes: readonly Prefix[]): Zone[] =>
    zonesOf(addressSet(prefixes.filter((prefix) => prefix.family === family)));

  const placed = members
    .map(({ groupIds, portSecurity, fixed, pairs }) => ({
      parties: portSecurity ? groupIds.toSorted() : [UNFILTERED],
      ownZones: zonesAt(fixed),
      // Without port security, nothing ties an interface to its addresses.
      possibleZones: portSecurity ? zonesAt([...fixed, ...pairs]) : anyZone,
    }))
    .filter(({ parties, possibleZones }) => parties.length > 0 && possibleZones.length > 0);

  const rulesByGroup = groupBy(inFamily, (rule) => rule.groupId);
  const keyOf = (zones: readonly Zone[]): string =>
    zones === anyZone ? 'any' : JSON.stringify(zones.map(({ key }) => key));
  const interfaces = [...groupBy(placed, ({ parties }) => parties.join()).values()].flatMap(
    (same) => {
      const [{ parties }] = same;
      const filter = parties.includes(UNFILTERED)
        ? UNRESTRICTED
        : filterOf(parties.flatMap((id) => rulesByGroup.get(id) ?? []));
      const alike = groupBy(same, (one) => keyOf(one.ownZones) + keyOf(one.possibleZones));
      return [...alike.values()].map((all) => ({ ...all[0], ...filter, count: all.length }));
    },
  );

  // A member with a public address is still a member, and not the internet.
  const outside = zonesUnder(inFamily.filter(({ remote }) => remote.kind !== 'group'));
  const zones = outside(combineEdges(everywhere, addressSet(PRIVATE_SPACE), DIFFERENCE));
  const internet = { parties: [INTERNET], count: 1, ownZones: zones, possibleZones: zones };
  return [{ ...internet, ...UNRESTRICTED }, ...interfaces];
}

function filterOf(rules: readonly Rule[]): Pick<Peer, 'rules' | 'admits'> {
  const byRemote = {
    ingress: new Map<string, ServiceSet>(),
    egress: new Map<string, ServiceSet>(),
  };
  for (const rule of rules) {
    const key = remoteKey(rule.remote);
    const services = byRemote[rule.direction];
    services.set(key, either(services.get(key) ?? [], servicesOf(rule)));
  }
  return {
    rules,
    admits: (direction, { remotes }) =>
      remotes.reduce<ServiceSet>((sum, key) => either(sum, byRemote[direction].get(key) ?? []), []),
  };
}
