import { concealedCases, type Extent, servicesByRemotes } from '../evaluator';
import { type Filter, remoteAddresses } from '../filter';
import { groupBy } from '../group-by';
import { type Family, type Prefix, PRIVATE_SPACE } from '../prefix';
import { remembered } from '../remembered';
import { type Direction, type OperatorRule, type Remote, remoteKey, type Rule } from '../rule';
import { type AddressSet, addressSet, wholeFamily } from '../sets/address-set';
import { combineEdges, DIFFERENCE } from '../sets/edges';
import { ALL_SERVICES } from '../sets/service-set';
import { type Zone, zoning } from './zones';

/** The rows and columns that are not security groups. */
export const INTERNET = 'internet';
export const UNFILTERED = 'unfiltered';
export const UNGROUPED = 'ungrouped';

export interface Member {
  readonly groupIds: readonly string[];
  readonly portSecurity: boolean;
  /** Members under the same rules must have the same list. */
  readonly operatorRules?: readonly OperatorRule[];
  readonly fixed: readonly Prefix[];
  readonly pairs: readonly Prefix[];
}

/** Interfaces that are up, with the rules of all their groups. */
export interface RunningInterfaces extends Pick<Filter, 'rules' | 'addresses'> {
  readonly members: readonly Member[];
  /** The groups that hold more than their `addresses`, which the reader may not learn. */
  readonly concealed?: ReadonlySet<string>;
}

/** Interfaces that are in the same groups and under the same operator rules, and whose addresses no rule tells apart. */
export interface Peer {
  /** The rows and columns that it counts in. */
  readonly parties: readonly string[];
  readonly count: number;
  /** Of its fixed addresses. */
  readonly ownZones: readonly Zone[];
  /** Of every address that it could use. */
  readonly possibleZones: readonly Zone[];
  /** The operator's first. */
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
  const lists = [...new Set(members.map((member) => member.operatorRules))];
  const listNumbers = new Map(lists.map((list, number) => [list, number]));
  const listsInFamily = lists.map((list = []) => list.filter((rule) => rule.family === family));
  const operatorRules = [...new Set(listsInFamily.flat())];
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
  const concealed = [
    ...new Set([...operatorRules, ...inFamily].map(({ remote }) => remoteKey(remote))),
  ].filter((key) => running.concealed?.has(key));
  const everywhere = addressSet([wholeFamily(family)]);
  const anyZone = zonesOf(everywhere);
  const zonesAt = (prefixes: readonly Prefix[]): Zone[] =>
    zonesOf(addressSet(prefixes.filter((prefix) => prefix.family === family)));

  const placed = members
    .map(({ groupIds, portSecurity, operatorRules: list, fixed, pairs }) => ({
      parties: portSecurity ? partiesOf(groupIds, list) : [UNFILTERED],
      listNumber: listNumbers.get(list) as number,
      ownZones: zonesAt(fixed),
      // Without port security, nothing ties an interface to its addresses.
      possibleZones: portSecurity ? zonesAt([...fixed, ...pairs]) : anyZone,
    }))
    .filter(({ parties, possibleZones }) => parties.length > 0 && possibleZones.length > 0);

  const rulesByGroup = groupBy(inFamily, (rule) => rule.groupId);
  const keyOf = (zones: readonly Zone[]): string =>
    zones === anyZone ? 'any' : JSON.stringify(zones.map(({ key }) => key));
  const interfaces = [
    ...groupBy(placed, ({ parties, listNumber }) => `${parties} ${listNumber}`).values(),
  ].flatMap((same) => {
    const [{ parties, listNumber }] = same;
    const filter = judgeOf(
      {
        operatorRules: listsInFamily[listNumber],
        rules: parties.flatMap((id) => rulesByGroup.get(id) ?? []),
        portSecurity: !parties.includes(UNFILTERED),
      },
      concealed,
    );
    const alike = groupBy(same, (one) => keyOf(one.ownZones) + keyOf(one.possibleZones));
    return [...alike.values()].map((all) => ({ ...all[0], ...filter, count: all.length }));
  });

  // A member with a public address is still a member, and not the internet.
  const outside = zonesUnder(
    [...operatorRules, ...inFamily].filter(({ remote }) => remote.kind !== 'group'),
  );
  const zones = outside(combineEdges(everywhere, addressSet(PRIVATE_SPACE), DIFFERENCE));
  const internet = { parties: [INTERNET], count: 1, ownZones: zones, possibleZones: zones };
  return [{ ...internet, ...UNRESTRICTED }, ...interfaces];
}

/** In no group, an interface counts only if an operator lets something through. */
function partiesOf(groupIds: readonly string[], operatorRules: Member['operatorRules']): string[] {
  if (groupIds.length > 0) return groupIds.toSorted();
  return operatorRules?.some(({ action }) => action === 'allow') ? [UNGROUPED] : [];
}

function judgeOf(
  filter: Omit<Filter, 'addresses'>,
  concealed: readonly string[],
): Pick<Peer, 'rules' | 'admits'> {
  const { operatorRules = [] } = filter;
  const cases = concealedCases(operatorRules, concealed);
  const judging = (direction: Direction): ((zones: readonly Zone[]) => Extent) => {
    const servicesFor = servicesByRemotes(filter, direction);
    const judge = (zones: readonly Zone[]): Extent =>
      servicesFor(
        zones.flatMap(({ remotes, widest }) =>
          widest ? cases.map((ids) => [...remotes, ...ids]) : [remotes],
        ),
      );
    // Most interfaces lie in one zone, which many of them share.
    const [inOne, inSeveral] = [remembered((zone: Zone) => judge([zone])), remembered(judge)];
    return (zones) => (zones.length === 1 ? inOne(zones[0] as Zone) : inSeveral(zones));
  };
  const judges = { ingress: judging('ingress'), egress: judging('egress') };
  return {
    rules: [...operatorRules, ...filter.rules],
    admits: (direction, zones) => judges[direction](zones),
  };
}
