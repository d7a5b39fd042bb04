import fc from 'fast-check';
import { expect, test } from 'vitest';

import { anyOrderedFilter, anyPacket, judgePacket, type Packet } from '@/e2e/support/random-policy';

import { admittedTraffic } from '../evaluator';
import type { Filter } from '../filter';
import { bitsOf, networkOf, type Prefix, storedPrefix } from '../prefix';
import { icmpOf, portProtocol } from '../protocol';
import type { OperatorRule } from '../rule';
import { isNoTraffic, subtractTraffic, trafficSet } from '../sets/traffic-set';
import { blockOf, type Conversation, icmpPlace } from './conversation';
import { TrafficJudge } from './judge';

const packets = fc.array(anyPacket, { minLength: 15, maxLength: 15 });

function conversationOf(
  { remote, protocol, port, type, code }: Packet,
  hostBits = 0,
): Conversation {
  const isIcmp = protocol === icmpOf(remote.family);
  const place = isIcmp ? icmpPlace(type, code) : portProtocol(protocol) ? port : 0;
  return {
    shape: hostBits === 0 ? 'single' : 'many_peers',
    direction: 'ingress',
    protocol,
    remote: networkOf({ ...remote, length: bitsOf(remote.family) - hostBits }),
    places: [place, place],
  };
}

test("one peer's conversation is put down to the rule that decides its packet", () => {
  fc.assert(
    fc.property(anyOrderedFilter, packets, (filter, probes) => {
      const judge = new TrafficJudge(filter);
      for (const packet of probes) {
        const conversation = conversationOf(packet);
        const { passes, rules } = judgePacket(filter, 'ingress', packet);
        expect({
          ...judge.attribute(conversation),
          denials: judge.denialsIn(conversation),
          lacksRule: judge.lacksRule(conversation),
        }).toEqual({
          isAdmitted: passes,
          rules: passes ? rules : [],
          partly: [],
          denials: passes ? [] : rules,
          lacksRule: !passes && rules.length === 0,
        });
      }
    }),
  );
});

test('a conversation of many peers lacks a rule only where no operator rule decides', () => {
  fc.assert(
    fc.property(
      anyOrderedFilter,
      packets,
      fc.constantFrom(1, 8, 32),
      (filter, probes, hostBits) => {
        const judge = new TrafficJudge(filter);
        const operatorRules = filter.operatorRules?.map((rule) =>
          rule.action === 'deny' ? { ...rule, action: 'allow' as const } : rule,
        );
        for (const packet of probes) {
          const conversation = conversationOf(packet, hostBits);
          const admitsAll = (each: Filter) =>
            isNoTraffic(
              subtractTraffic(trafficSet(blockOf(conversation)), admittedTraffic(each, 'ingress')),
            );
          expect([
            judge.attribute(conversation).isAdmitted,
            !judge.lacksRule(conversation),
            judge.denialsIn(conversation).length === 0,
          ]).toEqual([
            admitsAll(filter),
            admitsAll({ ...filter, operatorRules }),
            admitsAll({ ...filter, portSecurity: false }),
          ]);
        }
      },
    ),
    { numRuns: 60 },
  );
});

test('long lists decide a prefix only if together they hold all of it', () => {
  const hosts = (first: number, count: number) =>
    Array.from({ length: count }, (_, at) => storedPrefix(`10.0.0.${first + 2 * at}`));
  const denial = (id: string): OperatorRule => ({
    id,
    groupId: 'policy',
    action: 'deny',
    direction: 'ingress',
    family: 4,
    protocol: null,
    selector: { kind: 'all' },
    remote: { kind: 'address-group', id },
  });
  const packet = { remote: storedPrefix('10.0.0.0'), protocol: 6, port: 22, type: 0, code: 0 };
  const lacksRule = (other: Prefix[]) =>
    new TrafficJudge({
      operatorRules: ['even', 'other'].map(denial),
      rules: [],
      addresses: new Map([
        ['even', hosts(0, 64)],
        ['other', other],
      ]),
      portSecurity: true,
    }).lacksRule(conversationOf(packet, 7));
  expect([hosts(1, 64), hosts(1, 63), hosts(3, 64)].map(lacksRule)).toEqual([false, true, true]);
});
