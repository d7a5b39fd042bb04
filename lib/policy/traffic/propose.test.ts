import fc from 'fast-check';
import { expect, test } from 'vitest';

import { describeRule, sentenceText } from '../describe-rule';
import { decide } from '../evaluator';
import type { Filter } from '../filter';
import { hostPrefix, storedPrefix } from '../prefix';
import { ICMP, ICMPV6, TCP, UDP } from '../protocol';
import { toRule } from '../rule';
import { holdsPacket } from '../sets/traffic-set';
import type { PeerGroup } from './choose-remotes';
import { icmpPlace, serviceOf } from './conversation';
import { type Need, propose, type ProposalInput } from './propose';

const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index));
const PEERS = [
  ...times(24, (at) => `10.0.0.${2 * at}`),
  ...times(20, (at) => `${at + 30}.1.1.1`),
  ...times(3, (at) => `fd00::${at}`),
].map(storedPrefix);
/** Never seen, so that a rule which is wider than it says is caught. */
const BYSTANDERS = ['10.0.0.1', '10.0.0.47', '10.9.9.9', '8.8.8.8', 'fd00::99'].map(storedPrefix);
const GRE = 47;
const SERVICES = [
  [TCP, 22],
  [TCP, 80],
  [TCP, 81],
  [TCP, 443],
  [UDP, 53],
  [ICMP, icmpPlace(8, 0)],
  [GRE, 0],
];
const UNSEEN_SERVICES = [
  [TCP, 82],
  [TCP, 40_000],
  [UDP, 80],
  [ICMP, 0],
  [ICMP, icmpPlace(8, 1)],
];

function needOf(
  peer: string | Need['remote'],
  [protocol, place]: number[],
  more: Partial<Need> = {},
): Need {
  const remote = typeof peer === 'string' ? storedPrefix(peer) : peer;
  const own = protocol === ICMP && remote.family === 6 ? ICMPV6 : protocol;
  return {
    shape: 'single',
    direction: 'ingress',
    protocol: own,
    remote,
    places: [place, place],
    isAnswered: true,
    connections: 1,
    ...more,
  };
}

function inputOf(
  needs: Need[],
  members: Record<string, readonly Need['remote'][]> = {},
  more = {},
): ProposalInput<Need> {
  const groups = Object.entries(members).map(([id, prefixes]): PeerGroup => ({
    remote: { kind: 'group', id },
    prefixes,
  }));
  const filter = { rules: [], addresses: new Map(Object.entries(members)), portSecurity: true };
  return { needs, groups, filter, isStateful: true, mostRanges: 1000, ...more };
}

const passes = (filter: Filter, need: Need) =>
  decide(filter, need.direction, need.remote, serviceOf(need)!).verdict === 'allow';

const EXISTING = toRule({
  id: 'old',
  security_group_id: '',
  direction: 'ingress',
  ethertype: 'IPv4',
  protocol: 'tcp',
  port_range_min: 80,
  port_range_max: 82,
  port_group_id: null,
  remote_ip_prefix: '10.0.0.0/29',
  remote_group_id: null,
  remote_address_group_id: null,
});

const inputs = fc
  .record({
    talks: fc.array(
      fc.record({
        peers: fc.subarray(PEERS),
        service: fc.constantFrom(...SERVICES),
        direction: fc.constantFrom('ingress', 'egress'),
        isAnswered: fc.constantFrom(true, true, true, false),
      }),
      { maxLength: 6 },
    ),
    members: fc.dictionary(
      fc.constantFrom('a', 'b', 'c'),
      fc.subarray([...PEERS, ...BYSTANDERS], { maxLength: 6 }),
    ),
    rules: fc.subarray([EXISTING]),
    isStateful: fc.boolean(),
    mostRanges: fc.constantFrom(1, 1000),
  })
  .map(({ talks, members, rules, ...more }) => {
    const needs = talks.flatMap(({ peers, service, ...rest }) =>
      peers.map((peer) => needOf(peer, service, rest)),
    );
    const input = inputOf(needs, members, more);
    return { ...input, filter: { ...input.filter, rules } };
  });

test('a proposal admits all that it was made from, and opens beyond that just what it says', () => {
  fc.assert(
    fc.property(inputs, (input) => {
      const { rules, leftOut, beyond } = propose(input);
      const after = { ...input.filter, rules: [...input.filter.rules, ...rules] };
      const madeFrom = input.needs.filter((need) => !leftOut.some((each) => each.need === need));
      expect(madeFrom.filter((need) => !passes(after, need))).toEqual([]);
      expect(madeFrom.filter((need) => !need.isAnswered)).toEqual([]);
      for (const { need, reason } of leftOut)
        expect(reason).toBe(need.isAnswered && need.places[0] === 22 ? 'sensitive' : 'unanswered');

      const keyOf = ({ direction, remote, protocol, places }: Need) =>
        `${direction} ${remote.value} ${protocol} ${places}`;
      const seen = new Set(input.needs.filter((need) => need.isAnswered).map(keyOf));
      const packets = [...PEERS, ...BYSTANDERS].flatMap((peer) =>
        [...SERVICES, ...UNSEEN_SERVICES].flatMap((service) =>
          (['ingress', 'egress'] as const).map((direction) => needOf(peer, service, { direction })),
        ),
      );
      const misreported = packets.filter((packet) => {
        const isBeyond =
          passes(after, packet) && !passes(input.filter, packet) && !seen.has(keyOf(packet));
        return (
          isBeyond !== holdsPacket(beyond[packet.direction], packet.remote, serviceOf(packet)!)
        );
      });
      expect(misreported).toEqual([]);
    }),
    { numRuns: 150 },
  );
});

const sentences = (input: ProposalInput<Need>) =>
  propose(input).rules.map((rule) =>
    sentenceText(
      describeRule(rule, new Map(input.groups.map(({ remote }) => [remote.id, remote.id]))),
    ),
  );

test('peers become the group that fits best, and ports that share them become one rule', () => {
  const [one, two, three, four] = PEERS;
  const needs = [one, two].flatMap((peer) => [80, 443].map((port) => needOf(peer, [TCP, port])));
  const groups = { all: [one, two, three], web: [one, two], large: PEERS };
  expect(sentences(inputOf([...needs, needOf(four, [TCP, 22])], groups))).toEqual([
    'Allow TCP 80, 443 from group web over IPv4',
    'Allow TCP 22 from 10.0.0.6',
  ]);
});

test('many strangers become a prefix or anywhere, but never the internet on a sensitive port', () => {
  const [inside, outside] = [PEERS.slice(0, 24), PEERS.slice(24, 44)];
  const needs = (peers: typeof PEERS, port: number) =>
    peers.map((peer) => needOf(hostPrefix(peer), [TCP, port]));
  expect(
    sentences(inputOf([...needs(inside, 22), ...needs(outside, 443), ...needs(outside, 22)])),
  ).toEqual(['Allow TCP 22 from 10.0.0.0/26', 'Allow TCP 443 from anywhere over IPv4']);
});

test('scans, what they find, pickups, unknown ports and protocol 0 are never proposed', () => {
  const needs = [
    needOf('10.0.0.1', [TCP, 1], { shape: 'scan', places: [1, 65_535], isAnswered: false }),
    needOf('10.0.0.1', [TCP, 22]),
    needOf('10.0.0.2', [TCP, 876], { direction: 'egress', connections: 0 }),
    needOf('10.0.0.2', [TCP, 0]),
    needOf('10.0.0.2', [0, 0]),
    needOf('10.0.0.0/8', [TCP, 1], { shape: 'other', protocol: null }),
  ];
  expect(sentences(inputOf(needs))).toEqual([]);
});

test('a stateless group also gets the rules for its replies', () => {
  expect(sentences(inputOf([needOf('10.0.0.1', [TCP, 80])], {}, { isStateful: false }))).toEqual([
    'Allow TCP 80 from 10.0.0.1',
    'Allow TCP 1024-65535 to 10.0.0.1',
  ]);
});
