import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import {
  anyFilter,
  anyOrderedFilter,
  anyPacket,
  judgePacket,
  serviceOf,
  EDGE_ADDRESSES,
  type Packet,
  rulesAdmitting,
} from '@/e2e/support/random-policy';

import {
  type Address,
  containsAddress,
  type Family,
  isPrivate,
  hostPrefix,
  lastAddressOf,
  PRIVATE_SPACE,
  storedPrefix,
} from '../prefix';
import type { Direction, Rule } from '../rule';
import { holdsPoint } from '../sets/edges';
import { servicePoint } from '../sets/service-set';
import { matrixOf, rulesBehind } from './matrix';
import {
  type RunningInterfaces,
  INTERNET,
  type Member,
  peersOf,
  UNFILTERED,
  UNGROUPED,
} from './peers';

const GROUPS = ['web', 'db', 'other'];
const HOSTS = [
  '10.0.0.5',
  '10.0.0.6',
  '10.0.0.200',
  '10.0.1.1',
  '203.0.113.9',
  'fd00::5',
  'fd00::6',
].map(storedPrefix);
const PAIRS = ['10.0.0.0/24', '0.0.0.0/1', '2001:db8::/32'].map(storedPrefix);

/** Every stretch of addresses that the random rules and members can tell apart has one of these. */
const ADDRESSES: Address[] = [
  ...new Map(
    [
      ...EDGE_ADDRESSES,
      ...[...HOSTS, ...PRIVATE_SPACE].flatMap((prefix) =>
        [prefix.value - 1n, prefix.value, lastAddressOf(prefix).value + 1n].map((value) => ({
          family: prefix.family,
          value,
        })),
      ),
    ].map((address) => [`${address.family} ${address.value}`, address]),
  ).values(),
];

const anyMember: fc.Arbitrary<Member> = fc
  .record({
    groupIds: fc.subarray(GROUPS),
    portSecurity: fc.constantFrom(true, true, true, true, false),
    fixed: fc.subarray(HOSTS, { maxLength: 3 }),
    pairs: fc.oneof(fc.constant([]), fc.subarray(PAIRS, { maxLength: 1 })),
  })
  .map((member) => (member.portSecurity ? member : { ...member, groupIds: [], pairs: [] }));

const anyRunningInterfaces: fc.Arbitrary<RunningInterfaces> = fc
  .record({
    filters: fc.tuple(anyFilter, anyFilter, anyFilter),
    outward: fc.tuple(anyFilter, anyFilter, anyFilter),
    openToEgress: fc.subarray(GROUPS),
    members: fc.array(anyMember, { minLength: 2, maxLength: 4 }),
    twin: fc.boolean(),
  })
  .map(({ filters, outward, openToEgress, members, twin }) => {
    const rules = GROUPS.flatMap((groupId, index) =>
      [
        ...filters[index]!.rules,
        ...outward[index]!.rules.map((rule) => ({ ...rule, direction: 'egress' as const })),
        ...(openToEgress.includes(groupId) ? [allowAll(4), allowAll(6)] : []),
      ].map((rule, place) => ({ ...rule, groupId, id: `${groupId}-${place}` })),
    );
    const addresses = new Map(filters[0].addresses);
    for (const id of GROUPS) {
      addresses.set(
        id,
        members.filter(({ groupIds }) => groupIds.includes(id)).flatMap(({ fixed }) => fixed),
      );
    }
    return { rules, addresses, members: twin ? [...members, { ...members[0]! }] : members };
  });

function allowAll(family: Family): Rule {
  const everything = {
    protocol: null,
    selector: { kind: 'all' },
    remote: { kind: 'anywhere' },
  } as const;
  return { id: '', groupId: '', direction: 'egress', family, ...everything };
}

interface End {
  parties: readonly string[];
  /** Undefined where nothing is filtered. */
  rules?: Rule[];
  own: Address[];
  possible: Address[];
}

function endsOf({ members, rules }: RunningInterfaces, family: Family): End[] {
  const all = ADDRESSES.filter((address) => address.family === family);
  const outside = all.filter((address) => !isPrivate(hostPrefix(address)));
  const within = (prefixes: Member['fixed']) =>
    all.filter((address) => prefixes.some((prefix) => containsAddress(prefix, address)));
  return [
    { parties: [INTERNET], own: outside, possible: outside },
    ...members.map(({ groupIds, portSecurity, fixed, pairs }) =>
      portSecurity
        ? {
            parties: groupIds,
            rules: rules.filter((rule) => groupIds.includes(rule.groupId)),
            own: within(fixed),
            possible: within([...fixed, ...pairs]),
          }
        : { parties: [UNFILTERED], own: within(fixed), possible: all },
    ),
  ].filter(({ possible }) => possible.length > 0);
}

/** Tries one packet from each address of a sender to each address of a receiver. */
function tryPair({ addresses }: RunningInterfaces, sender: End, receiver: End, packet: Packet) {
  const judge = (holder: End, direction: Direction, far: End) => {
    const rules = holder.rules?.filter(
      ({ remote }) => remote.kind !== 'group' || far.parties[0] !== INTERNET,
    );
    const filter = rules && { rules, addresses, portSecurity: true };
    return new Map(
      far.possible.map((remote) => [
        remote,
        filter && rulesAdmitting(filter, direction, { ...packet, remote }),
      ]),
    );
  };
  const out = judge(sender, 'egress', receiver);
  const into = judge(receiver, 'ingress', sender);
  const attempts = (sources: Address[], targets: Address[]) =>
    sources.flatMap((source) => targets.map((target) => [out.get(target), into.get(source)]));
  const passes = (sides: (Rule[] | undefined)[]) => sides.every((rules) => rules?.length !== 0);

  const own = attempts(sender.own, receiver.own);
  const passed = attempts(sender.possible, receiver.possible).filter(passes);
  return {
    always: own.length > 0 && own.every(passes),
    sometimes: passed.length > 0,
    ruleIds: passed.flat(2).flatMap((rule) => rule?.id ?? []),
  };
}

describe('the reachability matrix', () => {
  it('agrees with trying each packet between each pair of interfaces', () => {
    const seen = { all: 0, some: 0, closed: 0, noPair: 0 };
    const packets = fc.array(anyPacket, { minLength: 3, maxLength: 3 });
    fc.assert(
      fc.property(
        anyRunningInterfaces,
        fc.constantFrom<Family>(4, 4, 6),
        packets,
        (running, family, packets) => {
          const peers = peersOf(running, family);
          const matrix = matrixOf(peers);
          const ends = endsOf(running, family);
          const parties = [INTERNET, UNFILTERED, ...GROUPS];
          for (const packet of packets) {
            const { protocol, port, type, code } = packet;
            const point = servicePoint(
              protocol === 1 || protocol === 58 ? { protocol, type, code } : { protocol, port },
            );
            const tried = ends.flatMap((sender) =>
              ends
                .filter((end) => end !== sender)
                .map((receiver) => ({
                  sender,
                  receiver,
                  ...tryPair(running, sender, receiver, packet),
                })),
            );
            for (const [from, to] of parties.flatMap((a) => parties.map((b) => [a, b] as const))) {
              const pairs = tried.filter(
                ({ sender, receiver }) =>
                  sender.parties.includes(from) && receiver.parties.includes(to),
              );
              const cell = matrix.get(from)?.get(to);
              const verdictOf = (always: boolean, sometimes: boolean) =>
                always && sometimes ? 'all' : sometimes ? 'some' : always ? undefined : 'closed';
              const expected =
                pairs.length === 0
                  ? 'noPair'
                  : verdictOf(
                      pairs.every((pair) => pair.always),
                      pairs.some((pair) => pair.sometimes),
                    )!;
              const found = cell
                ? verdictOf(holdsPoint(cell.always, point), holdsPoint(cell.sometimes, point))
                : 'noPair';
              expect(found, `${from} to ${to}`).toBe(expected);
              seen[expected] += 1;

              const needed = new Set(pairs.flatMap((pair) => pair.ruleIds));
              if (needed.size === 0) continue;
              const { egress, ingress } = rulesBehind(peers, from, to);
              const named = [...egress, ...ingress]
                .filter(({ isMatched }) => isMatched)
                .map(({ rule }) => rule.id);
              expect(named).toEqual(expect.arrayContaining([...needed]));
            }
          }
        },
      ),
      { numRuns: 120 },
    );
    for (const count of Object.values(seen)) expect(count).toBeGreaterThan(100);
  });

  it('under operator rules, is open for all or closed only where every packet agrees', () => {
    const above = anyOrderedFilter.map(({ operatorRules = [] }) => operatorRules);
    const packets = fc.array(anyPacket, { minLength: 10, maxLength: 10 });
    const ends = [storedPrefix('10.0.0.5'), storedPrefix('203.0.113.9')] as const;
    fc.assert(
      fc.property(
        anyOrderedFilter,
        above,
        packets,
        fc.boolean(),
        (filter, other, probes, conceals) => {
          const outward = other.map((rule) => ({ ...rule, direction: 'egress' as const }));
          const members = [
            {
              groupIds: [],
              portSecurity: false,
              operatorRules: outward,
              fixed: [ends[0]],
              pairs: [],
            },
            { ...filter, groupIds: ['web'], portSecurity: true, fixed: [ends[1]], pairs: [] },
          ];
          const concealed = new Set(conceals ? ['web', 'db'] : []);
          const addresses = new Map([
            ...filter.addresses,
            ...[...concealed].map((id) => [id, []] as const),
          ]);
          const cell = matrixOf(peersOf({ ...filter, members, addresses, concealed }, 4))
            .get(UNFILTERED)!
            .get('web')!;
          for (const packet of probes) {
            const sender = { ...filter, operatorRules: outward, portSecurity: false };
            const passes =
              judgePacket(sender, 'egress', { ...packet, remote: ends[1] }).passes &&
              judgePacket({ ...filter, portSecurity: true }, 'ingress', {
                ...packet,
                remote: ends[0],
              }).passes;
            const point = servicePoint(serviceOf(packet));
            if (passes) expect(holdsPoint(cell.sometimes, point)).toBe(true);
            if (!passes || !conceals) expect(holdsPoint(cell.always, point)).toBe(passes);
          }
        },
      ),
    );
  });

  it('counts an interface in no group once an operator allows something', () => {
    const member = { groupIds: [], portSecurity: true, fixed: [HOSTS[0]!], pairs: [] };
    const members = [
      member,
      { ...member, operatorRules: [{ ...allowAll(4), action: 'allow' as const }] },
    ];
    const peers = peersOf({ members, rules: [], addresses: new Map() }, 4);
    expect(peers.map(({ parties, count }) => [parties, count])).toEqual([
      [[INTERNET], 1],
      [[UNGROUPED], 1],
    ]);
  });

  it('works by kinds of interface, not by interface', () => {
    const members = Array.from({ length: 2000 }, (_, index) => ({
      groupIds: [GROUPS[index % 2]!],
      portSecurity: true,
      fixed: [hostPrefix({ family: 4, value: 0x0a000000n + BigInt(index) })],
      pairs: [],
    }));
    const rule: Rule = { ...allowAll(4), groupId: 'db', remote: { kind: 'group', id: 'web' } };
    const web = members
      .filter(({ groupIds }) => groupIds[0] === 'web')
      .flatMap(({ fixed }) => fixed);
    const peers = peersOf({ members, rules: [rule], addresses: new Map([['web', web]]) }, 4);
    expect(peers.map(({ count }) => count)).toEqual([1, 1000, 1000]);
  });
});
