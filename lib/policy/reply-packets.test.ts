import fc from 'fast-check';
import { expect, test } from 'vitest';

import { decodeCut, encodeCut } from '@/lib/compile/ovn/cut-label';

import { hasPort, portSet } from './port-set';
import { storedPrefix } from './prefix';
import { replyPackets } from './reply-packets';
import { addressPoint, addressSet } from './sets/address-set';
import { holdsPoint } from './sets/edges';
import { servicesOf } from './sets/service-set';
import { holdsPacket, subtractTraffic, trafficSet, unionTraffic } from './sets/traffic-set';

const PREFIXES = ['0.0.0.0/0', '10.0.0.0/8', '10.0.0.1/32', '::/0', 'fd00::/64'].map(storedPrefix);
const PEERS = ['10.0.0.1', '10.0.0.2', '192.0.2.1', 'fd00::1', '2001:db8::1'].map(storedPrefix);
const SERVICE_PORTS = [1, 22, 1023, 1024, 5000, 32_767];
const CLIENT_PORTS = [32_768, 40_000, 65_535];

const port = fc.constantFrom(...SERVICE_PORTS, ...CLIENT_PORTS);
const selector = fc.oneof(
  fc.constant({ kind: 'all' }),
  fc.tuple(port, port).map(([a, b]) => ({
    kind: 'ports',
    ports: portSet([{ min: Math.min(a, b), max: Math.max(a, b) }]),
  })),
  port.map((only) => ({ kind: 'ports', ports: portSet([{ min: only, max: only }]) })),
);
const services = fc.oneof(
  fc.record({ protocol: fc.constantFrom(6, 17), selector }),
  fc.record({ protocol: fc.constantFrom(null, 1, 47), selector: fc.constant({ kind: 'all' }) }),
);
const rule = fc
  .tuple(fc.constantFrom(...PREFIXES), services)
  .map(([prefix, each]) =>
    trafficSet({ addresses: addressSet([prefix]), services: servicesOf(each) }),
  );
const policy = fc.array(rule, { maxLength: 3 }).map(unionTraffic);
const closings = fc.tuple(policy, policy, policy).map(([before, after, opposite]) => ({
  direction: 'ingress',
  closed: subtractTraffic(before, after),
  opposite,
}));

function shapesAt(closing, peer) {
  return replyPackets(closing)
    .filter(({ addresses }) => holdsPoint(addresses, addressPoint(peer)))
    .map(({ shape }) => shape);
}

test('replies of closed connections are caught, and those of others and new requests are not', () => {
  const seen = new Set();
  const all = [...SERVICE_PORTS, ...CLIENT_PORTS];
  fc.assert(
    fc.property(closings, fc.constantFrom(...PEERS), (closing, peer) => {
      const shapes = shapesAt(closing, peer);
      for (const [protocol, from, to] of [6, 17].flatMap((protocol) =>
        all.flatMap((from) => all.map((to) => [protocol, from, to])),
      )) {
        const isCaught = shapes.some(
          (each) => each.protocol === protocol && hasPort(each.from, from) && hasPort(each.to, to),
        );
        const admits = (port) => holdsPacket(closing.opposite, peer, { protocol, port });
        const cases = {
          'another connection': !holdsPacket(closing.closed, peer, { protocol, port: from }),
          'nothing but a reply': !admits(to),
          'a usual request': CLIENT_PORTS.includes(from) && SERVICE_PORTS.includes(to),
          'a usual reply': SERVICE_PORTS.includes(from) && to === 40_000 && admits(50_000),
        };
        const kind = Object.keys(cases).find((name) => cases[name]);
        if (kind && isCaught !== kind.endsWith('reply')) expect.fail(`${kind}: ${from} > ${to}`);
        seen.add(kind);
      }
    }),
    { numRuns: 300 },
  );
  expect(seen.size).toBe(5);
});

test('a protocol without ports is caught only where nothing else admits it; an echo reply always', () => {
  fc.assert(
    fc.property(closings, fc.constantFrom(...PEERS), (closing, peer) => {
      const shapes = shapesAt(closing, peer);
      const holds = (set, service) => holdsPacket(set, peer, service);
      expect(shapes.some(({ protocols }) => protocols?.includes(47))).toBe(
        holds(closing.closed, { protocol: 47 }) && !holds(closing.opposite, { protocol: 47 }),
      );
      const [protocol, type, reply] = peer.family === 4 ? [1, 8, 0] : [58, 128, 129];
      expect(shapes.some(({ types }) => types?.includes(reply))).toBe(
        holds(closing.closed, { protocol, type, code: 0 }),
      );
    }),
  );
});

test("a guest's own DHCP requests are never taken for replies", () => {
  const closed = trafficSet({
    addresses: addressSet(PREFIXES),
    services: servicesOf({ protocol: 17, selector: { kind: 'all' } }),
  });
  const [{ from }] = shapesAt({ direction: 'ingress', closed, opposite: [] }, PEERS[0]);
  expect([67, 68, 546, 547].filter((each) => hasPort(from, each))).toEqual([67, 547]);
});

test('a cut reads back from its label, and a damaged label is no cut', () => {
  fc.assert(
    fc.property(fc.option(closings, { nil: undefined }), fc.nat(), (closing, until) => {
      const label = encodeCut({ until, closing });
      expect(decodeCut(label)).toEqual({ until, closing });
      expect(decodeCut(label.slice(0, -1))).toBeUndefined();
    }),
  );
});
