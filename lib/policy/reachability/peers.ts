import { type Extent, servicesByRemotes } from '../evaluator';
import { type Filter, remoteAddresses } from '../filter';
import { groupBy } from '../group-by';
import { type Family, type Prefix, PRIVATE_SPACE } from '../prefix';
import { remembered } from '../remembered';
import { type Direction, type Remote, remoteKey, type Rule } from '../rule';
import { type AddressSet, addressSet, wholeFamily } from '../sets/address-set';
import { combineEdges, DIFFERENCE } from '../sets/edges';
import { ALL_SERVICES } from '../sets/service-set';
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
export interface RunningInterfaces extends Omit<Filter, 'portSecurity'> {
  readonly members: readonly Member[];
  /** The groups that hold more than their `addresses`, which the reader may not learn. */
  readonly concealed?: ReadonlySet<string>;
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
  admits(direction: Direction, zones: readonly Zone[]): Extent;
}

const ANYWHERE: Remote = { kind: 'anywhere' };
const EVERYTHING: Extent = { always: ALL_SERVICES, sometimes: ALL_SERVICES };
const NOTHING: Extent = { always: [], sometimes: [] };
const UNRESTRICTED: Pick<Peer, 'rules' | 'admits'> = {
  rules: [],
  admits: (_, zones) => (zones.length > 0 ? EVERYTHING : NOTHING),
};

/** The internet, and the interfaces that can use an address of the family. */
export function peersOf(
  { members, rules, addresses, ...running }: RunningInterfaces,
  family: Family,
): Peer[] {
  const operatorRules = (running.operatorRules ?? []).filter((rule) => rule.family === family);
  const inFamily = rules.filter((rule) => rule.family === family);
  const zonesUnder = (some: readonly Rule[]): ((set: AddressSet) => Zone[]) => {
    // Every address lies in "anywhere", which is all that an interface without port security asks.
    const remotes = new Map(
      [ANYWHERE, ...some.map(({ remote }) => remote)].map((remote) => [remoteKey(remote), remote]),
    );
    const sets = new Map(
      [...remotes].map(([key, remote]) => [key, remoteAddresses(remote, family, addresses)]),
    );
    return zoning(
      sets,
      [...remotes.keys()].filter((key) => running.concealed?.has(key)),
    );
  };
  const zonesOf = zonesUnder([...operatorRules, ...inFamily]);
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
      const filter = judgeOf({
        operatorRules,
        rules: parties.flatMap((id) => rulesByGroup.get(id) ?? []),
        portSecurity: !parties.includes(UNFILTERED),
      });
      const alike = groupBy(same, (one) => keyOf(one.ownZones) + keyOf(one.possibleZones));
      return [...alike.values()].map((all) => ({ ...all[0], ...filter, count: all.length }));
    },
  );

  // A member with a public address is still a member, and not the internet.
  const outside = zonesUnder(
    [...operatorRules, ...inFamily].filter(({ remote }) => remote.kind !== 'group'),
  );
  const zones = outside(combineEdges(everywhere, addressSet(PRIVATE_SPACE), DIFFERENCE));
  const internet = { parties: [INTERNET], count: 1, ownZones: zones, possibleZones: zones };
  return [{ ...internet, ...UNRESTRICTED }, ...interfaces];
}

function judgeOf(filter: Omit<Filter, 'addresses'>): Pick<Peer, 'rules' | 'admits'> {
  const judging = (direction: Direction): ((zones: readonly Zone[]) => Extent) => {
    const servicesFor = servicesByRemotes(filter, direction);
    const judge = (zones: readonly Zone[]): Extent =>
      servicesFor(zones.flatMap(({ remotes, widest }) => (widest ? [remotes, widest] : [remotes])));
    // Most interfaces lie in one zone, which many of them share.
    const [inOne, inSeveral] = [remembered((zone: Zone) => judge([zone])), remembered(judge)];
    return (zones) => (zones.length === 1 ? inOne(zones[0] as Zone) : inSeveral(zones));
  };
  const judges = { ingress: judging('ingress'), egress: judging('egress') };
  return { rules: filter.rules, admits: (direction, zones) => judges[direction](zones) };
}
