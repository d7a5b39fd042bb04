import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import { anyFilter, anyPacket, type Packet, rulesAdmitting } from '@/e2e/support/random-policy';

import { admittedTraffic } from '../evaluator';
import { ALL_TRAFFIC, type Filter } from '../filter';
import { formatRanges, portSet } from '../port-set';
import { formatPrefix, storedPrefix } from '../prefix';
import { addressSet, prefixesOf } from './address-set';
import { combineEdges, DIFFERENCE } from './edges';
import { portsIn, servicesOf } from './service-set';
import {
  blocksOf,
  holdsPacket,
  intersectTraffic,
  isNoTraffic,
  sameTraffic,
  subtractTraffic,
  type TrafficSet,
  trafficSet,
  unionTraffic,
} from './traffic-set';

const ingress = (filter: Filter) => admittedTraffic(filter, 'ingress');
const anyTraffic = anyFilter.map(ingress);
const packets = fc.array(anyPacket, { minLength: 60, maxLength: 60 });

function holds(set: TrafficSet, { remote, protocol, port, type, code }: Packet) {
  const isIcmp = protocol === 1 || protocol === 58;
  return holdsPacket(set, remote, isIcmp ? { protocol, type, code } : { protocol, port });
}

describe('traffic sets', () => {
  it('agree with trying each packet against each rule, under every operation', () => {
    fc.assert(
      fc.property(anyFilter, anyFilter, packets, (first, second, probes) => {
        const [a, b] = [ingress(first), ingress(second)];
        const sets = [a, unionTraffic([a, b]), intersectTraffic(a, b), subtractTraffic(a, b)];
        for (const packet of probes) {
          const inA = rulesAdmitting(first, 'ingress', packet).length > 0;
          const inB = rulesAdmitting(second, 'ingress', packet).length > 0;
          const expected = [inA, inA || inB, inA && inB, inA && !inB];
          expect(sets.map((set) => holds(set, packet))).toEqual(expected);
        }
      }),
    );
  });

  it('have one form, however they were built', () => {
    fc.assert(
      fc.property(anyTraffic, anyTraffic, (a, b) => {
        expect(unionTraffic([subtractTraffic(a, b), intersectTraffic(b, a)])).toEqual(a);
        expect(unionTraffic([a, subtractTraffic(ALL_TRAFFIC, a)])).toEqual(ALL_TRAFFIC);
        expect(unionTraffic(blocksOf(a).map(trafficSet))).toEqual(a);
      }),
    );
  });

  it('are the same exactly when neither has a packet that the other lacks', () => {
    fc.assert(
      fc.property(anyTraffic, anyTraffic, (a, extra) => {
        const b = unionTraffic([a, extra]);
        expect(sameTraffic(a, b)).toBe(isNoTraffic(subtractTraffic(b, a)));
      }),
    );
  });

  it('hold everything when port security is off', () => {
    const filter = { rules: [], portSecurity: false, addresses: new Map() };
    fc.assert(fc.property(anyPacket, (packet) => holds(ingress(filter), packet)));
  });

  it('refuse a rule whose group was not loaded', () => {
    const rule = {
      id: 'rule',
      groupId: 'web',
      direction: 'ingress',
      family: 4,
      protocol: null,
      selector: { kind: 'all' },
      remote: { kind: 'group', id: 'db' },
    } as const;
    const filter = { rules: [rule], portSecurity: true, addresses: new Map() };
    expect(() => ingress(filter)).toThrow('were not given');
  });
});

describe('reading sets back', () => {
  const addresses = (...texts: string[]) => addressSet(texts.map(storedPrefix));

  it('gives the fewest prefixes, and keeps the families apart', () => {
    const joined = addresses('0.0.0.0/1', '128.0.0.0/1', '::/1', '8000::/1');
    expect(prefixesOf(joined).map(formatPrefix)).toEqual(['0.0.0.0/0', '::/0']);

    const holed = combineEdges(addresses('10.0.0.0/24'), addresses('10.0.0.64/26'), DIFFERENCE);
    expect(prefixesOf(holed).map(formatPrefix)).toEqual(['10.0.0.0/26', '10.0.0.128/25']);
  });

  it('gives the ports of one protocol', () => {
    const ports = portSet([{ min: 500, max: 600 }]);
    const tcp = servicesOf({ protocol: 6, selector: { kind: 'ports', ports, portGroupId: null } });
    const all = servicesOf({ protocol: null, selector: { kind: 'all' } });
    expect([portsIn(tcp, 6), portsIn(tcp, 17), portsIn(all, 17)].map(formatRanges)).toEqual([
      '500-600',
      '',
      '1-65535',
    ]);
  });
});
