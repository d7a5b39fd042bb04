import fc from 'fast-check';
import { expect, test } from 'vitest';

import { anyOrderedFilter, anyPacket, judgePacket, type Packet } from '@/e2e/support/random-policy';
import { type Orders, readOrders } from '@/lib/agent/chassis/orders';
import type { Connection } from '@/lib/agent/conntrack/conntrack-entry';
import { isForbidden } from '@/lib/agent/conntrack/forbidden';
import { chassisOrders, writeTraffic } from '@/lib/formats/chassis-protocol';
import { admittedTraffic } from '@/lib/policy/evaluator';
import type { Filter } from '@/lib/policy/filter';
import { type Prefix, storedPrefix } from '@/lib/policy/prefix';
import { icmpOf, portProtocol } from '@/lib/policy/protocol';
import type { Direction, OperatorRule } from '@/lib/policy/rule';

import { digestOf } from '../agent/version';
import type { CompiledPort } from './load';
import { compileRules } from './operator-rules';
import { type Contents, contentsOf, writeContents } from './order-contents';

const OWN = { 4: '198.18.7.7', 6: '2001:2::77' };

function compile(filter: Filter): CompiledPort {
  const ofGroups = { ...filter, operatorRules: [] };
  const admitted = {
    ingress: writeTraffic(admittedTraffic(ofGroups, 'ingress')),
    egress: writeTraffic(admittedTraffic(ofGroups, 'egress')),
  };
  const above = [compileRules(filter.operatorRules ?? [], filter.addresses)];
  const port = {
    version: '',
    isGuarded: true,
    addresses: Object.values(OWN),
    policy: filter.portSecurity ? digestOf(admitted) : null,
    operatorPolicies: above.map(({ digest }) => digest),
  };
  return { port, admitted, above, reads: [], slot: 0 };
}

/** One agent's stream. Each call gives what went over it, and what the agent then holds. */
function openStream() {
  let held: Contents | undefined;
  let orders: Orders | undefined;
  return (filters: Filter[]) => {
    const compiled = filters.map(compile);
    const contents = contentsOf(compiled);
    const sent = writeContents(contents, held);
    const ports = compiled.map(({ port }, at) => ({
      ...port,
      name: `${at}`,
      ticket: '',
      sequence: 1,
    }));
    const line = JSON.stringify({ generation: 1, ports, foreign: [], ...sent });
    [held, orders] = [contents, readOrders(chassisOrders.parse(JSON.parse(line)), orders)];
    return { sent, judges: [...orders.ports.values()].map(({ judgedBy }) => judgedBy!) };
  };
}

function connectionOf({ remote, protocol, port, type, code }: Packet, direction: Direction) {
  const own = storedPrefix(OWN[remote.family]);
  const [source, destination] = direction === 'ingress' ? [remote, own] : [own, remote];
  const icmp = protocol === icmpOf(remote.family) ? { id: 1, type, code } : undefined;
  const ports = portProtocol(protocol) ? [40_000, port] : [0, 0];
  return { protocol, source, destination, ports, icmp } as unknown as Connection;
}

test('through any series of orders, an agent forbids just what the rules in their order drop', () => {
  const series = fc.array(anyOrderedFilter, { minLength: 3, maxLength: 3 });
  const packets = fc.array(anyPacket, { minLength: 20, maxLength: 20 });
  fc.assert(
    fc.property(series, packets, (filters, probes) => {
      const send = openStream();
      for (const filter of filters) {
        const [judge] = send([filter]).judges;
        for (const direction of ['ingress', 'egress'] as const) {
          expect(
            probes.map((packet) => isForbidden(connectionOf(packet, direction), judge)),
          ).toEqual(probes.map((packet) => !judgePacket(filter, direction, packet).passes));
        }
      }
    }),
    { numRuns: 100 },
  );
});

test('a block list is sent once for all policies, and then only what changes in it', () => {
  const host = (value: number): Prefix => ({ family: 4, value: BigInt(value), length: 32 });
  const list = Array.from({ length: 5000 }, (_, at) => host(1000 + 2 * at));
  const everything = {
    groupId: 'g',
    direction: 'ingress',
    family: 4,
    selector: { kind: 'all' },
  } as const;
  const denial: OperatorRule = {
    ...everything,
    id: 'deny',
    action: 'deny',
    protocol: null,
    remote: { kind: 'address-group', id: 'hostile' },
  };
  const under = (prefixes: Prefix[]): Filter[] =>
    [6, 17, 47].map((protocol) => ({
      operatorRules: [denial],
      rules: [{ ...everything, id: 'own', protocol, remote: { kind: 'anywhere' } }],
      addresses: new Map([['hostile', prefixes]]),
      portSecurity: true,
    }));
  const send = openStream();
  const newcomer = connectionOf(
    { remote: host(7), protocol: 6, port: 22, type: 0, code: 0 },
    'ingress',
  );

  const first = send(under(list));
  expect(JSON.stringify(first.sent).split('"1002"')).toHaveLength(2);
  expect(isForbidden(newcomer, first.judges[0])).toBe(false);
  expect(send(under([...list])).sent).toEqual({ policies: {}, operatorPolicies: {}, lists: {} });

  const grown = send(under([...list, host(7)]));
  const lists = { 'hostile/4': { isChange: true, edges: ['7', '8'] } };
  expect(grown.sent).toEqual({ policies: {}, operatorPolicies: {}, lists });
  expect(isForbidden(newcomer, grown.judges[0])).toBe(true);
  expect(isForbidden(newcomer, send(under(list)).judges[0])).toBe(false);
});
