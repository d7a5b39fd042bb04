import fc from 'fast-check';
import { expect, test } from 'vitest';

import { anyFilter, anyPacket, rulesAdmitting } from '@/e2e/support/random-policy';

import { admittedTraffic } from '../evaluator';
import { storedPrefix } from '../prefix';
import { amountsToInternet, sensitiveAmong } from '../sensitive';
import { addressSet } from '../sets/address-set';
import { combineEdges, DIFFERENCE, holdsAll, UNION } from '../sets/edges';
import { ALL_SERVICES, servicesOf } from '../sets/service-set';
import { holdsPacket, subtractTraffic, trafficSet, unionTraffic } from '../sets/traffic-set';
import { describeServices } from '../describe-services';
import { effectsBetween } from './effects';
import { blockOf } from './gain';

/** Two states that share some rules and some address lists, as a real change leaves them. */
const anyChange = fc
  .tuple(anyFilter, anyFilter, fc.array(fc.boolean(), { minLength: 23, maxLength: 23 }), fc.nat(9))
  .map(([first, second, keeps, roll]) => ({
    before: { ...first, portSecurity: roll !== 0 },
    after: {
      portSecurity: roll !== 1,
      rules: [...first.rules.filter((_, index) => keeps[index + 3]), ...second.rules.slice(0, 3)],
      addresses: new Map(
        [...first.addresses].map(([id, own], index) => [
          id,
          keeps[index] ? own : second.addresses.get(id)!,
        ]),
      ),
    },
  }));

function trafficOf(effects, effect, direction) {
  const chosen = effects.filter((each) => each.effect === effect && each.direction === direction);
  return unionTraffic(chosen.map(blockOf).map(trafficSet));
}

test('impact equals after minus before, and before minus after', () => {
  fc.assert(
    fc.property(anyChange, ({ before, after }) => {
      const effects = effectsBetween(before, after);
      for (const direction of ['ingress', 'egress'] as const) {
        const [old, now] = [admittedTraffic(before, direction), admittedTraffic(after, direction)];
        expect(trafficOf(effects, 'opens', direction)).toEqual(subtractTraffic(now, old));
        expect(trafficOf(effects, 'closes', direction)).toEqual(subtractTraffic(old, now));
      }
      for (const { wholeRemote, ...gain } of effects) {
        const { addresses, services } = blockOf(gain);
        expect(addresses.length * services.length).toBeGreaterThan(0);
        expect(holdsAll(wholeRemote, addresses)).toBe(true);
      }
    }),
    { numRuns: 500 },
  );
});

test('a packet is said to open exactly when the rules, tried one by one, begin to admit it', () => {
  fc.assert(
    fc.property(anyChange, fc.array(anyPacket, { minLength: 20 }), ({ before, after }, packets) => {
      const opens = trafficOf(effectsBetween(before, after), 'opens', 'ingress');
      for (const packet of packets) {
        const admits = (filter) =>
          !filter.portSecurity || rulesAdmitting(filter, 'ingress', packet).length > 0;
        const { protocol, port, type, code } = packet;
        const service =
          protocol === 1 || protocol === 58 ? { protocol, type, code } : { protocol, port };
        expect(holdsPacket(opens, packet.remote, service)).toBe(admits(after) && !admits(before));
      }
    }),
  );
});

const ports = (protocol, min, max = min) =>
  servicesOf({ protocol, selector: { kind: 'ports', ports: [{ min, max }] } });
const whole = (protocol) => servicesOf({ protocol, selector: { kind: 'all' } });
const icmp = (type, code = null) =>
  servicesOf({ protocol: 1, selector: { kind: 'icmp', type, code } });
const plus = (a, b) => combineEdges(a, b, UNION);
const minus = (a, b) => combineEdges(a, b, DIFFERENCE);

test.each([
  [plus(plus(ports(6, 80), ports(6, 500, 600)), ports(17, 53)), 'TCP 80, 500-600; UDP 53'],
  [ALL_SERVICES, 'all traffic'],
  [minus(ALL_SERVICES, plus(ports(6, 22), whole(1))), 'all traffic except TCP 22; all ICMP'],
  [minus(whole(6), ports(6, 22)), 'TCP 1-21, 23-65535'],
  [minus(whole(6), ports(6, 1, 65535)), 'TCP port 0'],
  [plus(icmp(8), icmp(3, 4)), 'ICMP destination-unreachable code 4, echo-request'],
  [minus(whole(1), icmp(8)), 'ICMP except echo-request'],
  [minus(icmp(3), icmp(3, 0)), 'ICMP destination-unreachable code 1-255'],
])('describes case %#', (services, text) => {
  expect(describeServices(services, 4).text).toBe(text);
});

test.each([
  [['0.0.0.0/0'], true],
  [['::/0'], true],
  [['8.0.0.0/15'], true],
  [['8.0.0.0/16', '9.0.0.0/16'], true],
  [['8.0.0.0/16', '10.0.0.0/8', '2001:db8::/32', 'fc00::/7'], false],
])('%j is the internet: %s', (prefixes, expected) => {
  expect(amountsToInternet(addressSet(prefixes.map(storedPrefix)))).toBe(expected);
});

test('a range is sensitive for what it holds, in the protocol that it runs over', () => {
  expect(sensitiveAmong(ports(6, 22, 80)).map(({ name }) => name)).toEqual(['ssh', 'telnet']);
  expect(sensitiveAmong(ports(17, 22))).toEqual([]);
});
