import fc from 'fast-check';
import { expect, test } from 'vitest';

import { portPolicySchema } from '@/lib/formats/port-security';
import { countPorts, hasPort, portSet } from '@/lib/policy/port-set';
import { storedPrefix } from '@/lib/policy/prefix';

import { cookieFor, OBJECT_IDS, ownerOf } from './cookie';
import { printFlows } from './flow';
import { guardFlows } from './guard';
import { type Match, printMatch } from './match';
import { portMasks } from './port-masks';

const port = fc.integer({ min: 1, max: 65535 });
const range = fc.tuple(port, port).map(([a, b]) => ({ min: Math.min(a, b), max: Math.max(a, b) }));

const rule = fc.record(
  {
    proto: fc.constantFrom('tcp', 'udp', 'sctp'),
    ports: fc.array(
      range.map(({ min, max }) => `${min}-${max}`),
      { minLength: 1, maxLength: 2 },
    ),
    from: fc.array(fc.oneof(fc.ipV4(), fc.constant('fd00::/64')), { minLength: 1, maxLength: 4 }),
    stateless: fc.boolean(),
  },
  { requiredKeys: ['proto'] },
);

function flowsOf(number: number, ingress: object[]) {
  const pin = {
    allowedMac: `52:54:00:00:00:0${number}`,
    allowedIps: ['10.0.0.1'],
    allowedIp6: ['fd00::1'],
  };
  const policy = portPolicySchema.parse({ ...pin, dhcpClientOnly: true, acl: { ingress } });
  return [...guardFlows({ id: OBJECT_IDS.first + number, ofport: number }, policy)];
}

test('masks hold exactly the ports of the set', () => {
  fc.assert(
    fc.property(fc.array(range, { maxLength: 4 }), (ranges) => {
      const ports = portSet(ranges);
      const masks = portMasks(ports);
      expect(masks.reduce((sum, { mask }) => sum + 0x10000 - mask, 0)).toBe(countPorts(ports));
      for (const probe of ranges.flatMap(({ min, max }) => [min - 1, min, max, max + 1])) {
        const hits = masks.filter(({ value, mask }) => (probe & mask) === value);
        expect(hits).toHaveLength(hasPort(ports, probe) ? 1 : 0);
      }
    }),
  );
  expect(
    portMasks(
      portSet([
        { min: 443, max: 443 },
        { min: 3000, max: 60000 },
      ]),
    ),
  ).toHaveLength(14);
});

test('flows stay in their tables and priorities, and two objects never share one', () => {
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 4 }), (rules) => {
      const flows = [...flowsOf(1, rules), ...flowsOf(2, rules)];
      const strays = flows.filter(
        ({ table, priority }) => ![0, 10, 11].includes(table) || priority < 90 || priority > 130,
      );
      expect(strays).toEqual([]);
      expect(printFlows(flows)).toHaveLength(2 * printFlows(flowsOf(1, rules)).length);
    }),
    { numRuns: 10 },
  );
});

test('many remotes and many ports add up, and do not multiply', () => {
  const from = Array.from({ length: 200 }, (_, index) => `10.1.${index}.1`);
  const ports = Array.from({ length: 50 }, (_, index) => 2 * index + 1);
  const added = flowsOf(1, [{ proto: 'tcp', ports, from }]).length - flowsOf(1, []).length;
  expect(added).toBe(200 + 50 + 2);
});

test('a cookie gives back its owner, and a foreign one none', () => {
  expect(ownerOf(cookieFor(OBJECT_IDS.last, ['a']))).toBe(OBJECT_IDS.last);
  expect(cookieFor(1, ['a'])).not.toBe(cookieFor(1, ['b']));
  expect(['0x0', '0x5053', '0x6053c00000000001'].map(ownerOf)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test.each<Match>([
  { ip: { family: 4, destinationPort: 22 } },
  { ip: { family: 4, protocol: 58, icmpType: 8 } },
  { ip: { family: 4, source: storedPrefix('::1') } },
  { ip: { family: 4, original: { protocol: 6 } } },
  { connection: ['+trk', '-inv'], ip: { family: 4, original: { protocol: 0 } } },
  { ip: { family: 6, protocol: 58, icmpType: 128, discovery: { mac: '52:54:00:00:00:01' } } },
  { sourceMac: '52:54:00:00:00:01,actions=NORMAL' },
  { inPort: Number.NaN },
])('refuses to print match %#, which the switch would widen or misread', (match) => {
  expect(() => printMatch(match)).toThrow(RangeError);
});
