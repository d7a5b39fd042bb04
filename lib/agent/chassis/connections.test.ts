import fc from 'fast-check';
import { expect, test } from 'vitest';

import { readTraffic, writeTraffic } from '@/lib/formats/chassis-protocol';
import { ALL_TRAFFIC } from '@/lib/policy/filter';
import { storedPrefix } from '@/lib/policy/prefix';
import { SCTP, TCP, UDP } from '@/lib/policy/protocol';
import { addressSet } from '@/lib/policy/sets/address-set';
import { servicePoint } from '@/lib/policy/sets/service-set';
import { blocksOf, NO_TRAFFIC, trafficSet, unionTraffic } from '@/lib/policy/sets/traffic-set';

import { ConnectionCutter } from './connection-cutter';
import type { Mark } from '../conntrack/conntrack';
import { readConnection } from '../conntrack/conntrack-entry';
import { isForbidden, type PortPolicy } from '../conntrack/forbidden';

const line = (protocol: string, from: string, to: string, port: number, rest = '') =>
  `${protocol},orig=(src=${from},dst=${to},sport=${port && 40000},dport=${port}),reply=(src=${to},dst=${from},sport=${port},dport=40000),zone=3${rest}`;
const connection = (...parts: Parameters<typeof line>) => readConnection(line(...parts));

function traffic(protocol: number, port: number, prefix = '0.0.0.0/0') {
  const point = servicePoint({ protocol, port });
  const addresses = addressSet([storedPrefix(prefix)]);
  return trafficSet({ addresses, services: [point, point + 1] });
}

function policy(ingress = NO_TRAFFIC, ...pairs: string[]): PortPolicy {
  const addresses = ['10.0.0.2', ...pairs].map(storedPrefix);
  return { addresses, admitted: { ingress, egress: ALL_TRAFFIC } };
}

test("a dump's lines are read by their first packet, and one that is not understood is an error", () => {
  const ping =
    'icmpv6,orig=(src=fd00::1,dst=fd00::2,id=7,type=128,code=0),reply=(src=fd00::2,dst=fd00::1,id=7,type=129,code=0),zone=4';
  expect(readConnection(ping)).toMatchObject({ protocol: 58, icmp: { id: 7, type: 128, code: 0 } });
  expect(connection('47', '10.0.0.1', '10.0.0.2', 0)).toMatchObject({ protocol: 47 });
  const whole = line('tcp', '10.0.0.1', '10.0.0.2', 22);
  const counted = whole.replace('dport=22)', 'dport=22,packets=3,bytes=180)');
  expect(readConnection(counted)).toEqual(readConnection(whole));
  for (const broken of [whole.slice(0, 60), whole.replace('10.0.0.1', 'fd00::1'), `x${whole}`]) {
    expect(() => readConnection(broken)).toThrow('cannot be read');
  }
});

test.each([
  [',mark=1,labels=0x1,protoinfo=(state=ESTABLISHED)', true],
  [',mark=3,labels=0x700000000000000000000000b', true],
  [',mark=1', false],
  [',mark=10,labels=0x1', false],
  [',mark=1,labels=0x1a', false],
])('an entry that ends in %s is blocked for every OVN release: %s', (rest, isBlocked) => {
  expect(connection('tcp', '10.0.0.1', '10.0.0.2', 22, rest).isBlocked).toBe(isBlocked);
});

test("a connection is judged in the direction of its first packet, by the port's closest address", () => {
  const inbound = connection('udp', '10.0.0.1', '10.0.0.2', 53);
  expect(isForbidden(inbound, policy())).toBe(true);
  expect(isForbidden(inbound, policy(NO_TRAFFIC, '10.0.0.0/24'))).toBe(true);
  expect(isForbidden(inbound, policy(traffic(UDP, 53)))).toBe(false);
  expect(isForbidden(inbound, policy(traffic(UDP, 53, '10.0.0.2/32')))).toBe(true);
  expect(isForbidden(connection('udp', '10.0.0.2', '10.0.0.1', 53), policy())).toBe(false);
});

test('what a router forwards is cut only when a direction has just lost it', () => {
  const forwarded = connection('tcp', '10.8.0.1', '10.9.0.1', 22);
  const router = policy(NO_TRAFFIC, '0.0.0.0/0');
  expect(isForbidden(forwarded, router, router.admitted)).toBe(false);
  expect(isForbidden(forwarded, router, policy(traffic(TCP, 22)).admitted)).toBe(true);
});

test('SCTP that is tracked without its ports stays while any port is admitted', () => {
  const association = connection('sctp', '10.0.0.1', '10.0.0.2', 0);
  expect(isForbidden(association, policy(traffic(SCTP, 38412)))).toBe(false);
  expect(isForbidden(association, policy(traffic(UDP, 38412)))).toBe(true);
});

test('a datapath that does not take the mark is reported, and a block by others is never lifted', async () => {
  const marks: Mark[] = [];
  const entries = [
    connection('udp', '10.0.0.1', '10.0.0.2', 53, ',timeout=30'),
    connection('udp', '10.0.0.2', '10.0.0.1', 53, ',timeout=30,mark=1,labels=0x1'),
  ];
  const deaf = {
    awaitRevalidation: async () => {},
    mark: async (more: readonly Mark[]) => void marks.push(...more),
    async *connections() {
      for (const entry of entries) yield [3, entry] as [number, typeof entry];
    },
  };
  const failed = await new ConnectionCutter(() => policy()).sweep(deaf, [{ name: 'a', zone: 3 }]);
  expect([...failed]).toEqual(['a']);
  expect(new Set(marks.map((mark) => mark.connection))).toEqual(new Set([entries[0]]));
});

test('an entry that is about to expire is marked only once it has been refreshed', async () => {
  const states = [',timeout=1', ',timeout=59', ',timeout=59,mark=1,labels=0x1'];
  const marked: number[] = [];
  const table = {
    awaitRevalidation: async () => {},
    mark: async (marks: readonly Mark[]) =>
      void marked.push(...marks.map((mark) => mark.connection.secondsLeft)),
    async *connections() {
      const entry = connection('udp', '10.0.0.1', '10.0.0.2', 53, states.shift());
      yield [3, entry] as [number, typeof entry];
    },
  };
  const failed = await new ConnectionCutter(() => policy()).sweep(table, [{ name: 'a', zone: 3 }]);
  expect([failed.size, marked]).toEqual([0, [59]]);
});

test.each([
  ['a port that admitted everything', true],
  ['a port that the agent has never swept', false],
])("an operator's deny cuts what is sent from a borrowed address on %s", async (_, wasSwept) => {
  const entries = [22, 80].map((port) =>
    connection('tcp', '10.8.0.1', '10.9.0.1', port, ',timeout=60'),
  );
  const table = {
    awaitRevalidation: async () => {},
    mark: async (marks: readonly Mark[]) => {
      for (const mark of marks) mark.connection.isBlocked = mark.isBlocked;
    },
    async *connections() {
      for (const entry of entries) yield [3, entry] as [number, typeof entry];
    },
  };
  let now: PortPolicy | undefined;
  const cutter = new ConnectionCutter(() => now);
  const blockedUnder = async (next: PortPolicy | undefined) => {
    now = next;
    await cutter.sweep(table, [{ name: 'a', zone: 3 }]);
    return entries.flatMap(({ isBlocked, ports }) => (isBlocked ? ports[1] : []));
  };
  const open = policy(ALL_TRAFFIC);
  const denial = { ...blocksOf(traffic(TCP, 22))[0], action: 'deny' } as const;
  const above = { ingress: [denial], egress: [] };

  if (wasSwept) expect(await blockedUnder(undefined)).toEqual([]);
  expect(await blockedUnder({ ...open, admitted: { ...open.admitted, above } })).toEqual([22]);
  expect(await blockedUnder(undefined)).toEqual([]);
});

test('a policy reaches the agent as the very same set', () => {
  const prefix = fc.constantFrom('0.0.0.0/0', '10.0.0.0/8', '10.1.2.3/32', '::/0', 'fd00::/64');
  const rule = fc.tuple(fc.constantFrom(TCP, UDP), fc.integer({ min: 1, max: 5 }), prefix);
  fc.assert(
    fc.property(fc.array(rule), (rules) => {
      const set = unionTraffic(rules.map((parts) => traffic(...parts)));
      expect(readTraffic(JSON.parse(JSON.stringify(writeTraffic(set))))).toEqual(set);
    }),
  );
});
