import fc from 'fast-check';
import { expect, test } from 'vitest';

import {
  anyFilter,
  anyOrderedFilter,
  anyPacket,
  judgePacket,
  type Packet,
  remoteHolds,
  serviceOf,
} from '@/e2e/support/random-policy';

import {
  admittedTraffic,
  allowancesOf,
  decide,
  filterKeys,
  servicesByRemotes,
  rulesDeciding,
} from './evaluator';
import type { Filter } from './filter';
import { addedViolation } from './guardrails/check';
import { effectsBetween } from './impact/effects';
import { blockOf } from './impact/gain';
import { laterEffects } from './impact/later';
import { portSet } from './port-set';
import { hostPrefix } from './prefix';
import { remoteKey, type Rule } from './rule';
import { addressPoint, addressSet, wholeFamily } from './sets/address-set';
import { holdsPoint } from './sets/edges';
import { ALL_SERVICES, servicePoint } from './sets/service-set';
import { holdsPacket, type TrafficBlock } from './sets/traffic-set';
import { standInsFor } from './stand-ins';
import { matchesOf } from './who-can-reach';

const packets = fc.array(anyPacket, { minLength: 20, maxLength: 20 });

const holds = ({ addresses, services }: TrafficBlock, packet: Packet) =>
  holdsPoint(addresses, addressPoint(packet.remote)) &&
  holdsPoint(services, servicePoint(serviceOf(packet)));
const passes = (filter: Filter, packet: Packet) => judgePacket(filter, 'ingress', packet).passes;

test('every form of the answer agrees with trying the rules in order, packet by packet', () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(anyOrderedFilter, packets, (filter, probes) => {
      const allowances = allowancesOf(filter, 'ingress');
      const admitted = admittedTraffic(filter, 'ingress');
      for (const packet of probes) {
        const { remote } = packet;
        const expected = judgePacket(filter, 'ingress', packet);
        seen.add(`${expected.first?.action} ${expected.passes}`);
        const inFamily = <R extends Rule>(rules: readonly R[] = []) =>
          rules.filter(({ family }) => family === remote.family);
        const own = {
          ...filter,
          rules: inFamily(filter.rules),
          operatorRules: inFamily(filter.operatorRules),
        };
        const keys = [...own.rules, ...own.operatorRules]
          .filter((rule) => remoteHolds(rule.remote, filter, remote))
          .map((rule) => remoteKey(rule.remote));
        const decision = decide(filter, 'ingress', remote, serviceOf(packet));
        const deciding = allowances.filter((each) => holds(each, packet)).map(({ rule }) => rule);
        expect({
          verdict: decision.verdict === 'allow',
          set: holdsPacket(admitted, remote, serviceOf(packet)),
          byRemotes: holdsPoint(
            servicesByRemotes(own, 'ingress')([['anywhere', ...keys]]).always,
            servicePoint(serviceOf(packet)),
          ),
          decidedBy: decision.rules.map(({ id }) => id),
          allowedBy: deciding.flatMap(({ id }) => id || []),
        }).toEqual({
          verdict: expected.passes,
          set: expected.passes,
          byRemotes: expected.passes,
          decidedBy: expected.rules.map(({ id }) => id),
          allowedBy: expected.passes ? expected.rules.map(({ id }) => id) : [],
        });
      }
    }),
    { numRuns: 200 },
  );
  expect([...seen].sort()).toEqual([
    'allow true',
    'deny false',
    'pass false',
    'pass true',
    'undefined false',
    'undefined true',
  ]);
});

test('over several addresses, a service passes always or sometimes as it does at each', () => {
  fc.assert(
    fc.property(
      anyOrderedFilter,
      packets,
      fc.integer({ min: 2, max: 5 }),
      (filter, probes, count) => {
        const inFamily = <R extends Rule>(rules: readonly R[] = []) =>
          rules.filter(({ family }) => family === 4);
        const own = {
          ...filter,
          rules: inFamily(filter.rules),
          operatorRules: inFamily(filter.operatorRules),
        };
        const remotes = probes
          .map(({ remote }) => remote)
          .filter(({ family }) => family === 4)
          .slice(0, count);
        const keysOf = (address: Packet['remote']) =>
          [...own.rules, ...own.operatorRules]
            .filter(({ remote }) => remoteHolds(remote, filter, address))
            .map(({ remote }) => remoteKey(remote));
        const { always, sometimes } = servicesByRemotes(
          own,
          'ingress',
        )(remotes.map((address) => ['anywhere', ...keysOf(address)]));
        for (const packet of probes) {
          const each = remotes.map((remote) => passes(own, { ...packet, remote }));
          const held = [always, sometimes].map((services) =>
            holdsPoint(services, servicePoint(serviceOf(packet))),
          );
          expect(held).toEqual([each.length > 0 && each.every(Boolean), each.some(Boolean)]);
        }
      },
    ),
  );
});

/** Each part stays the same object or changes, as after a real write. */
const anyChange = fc
  .tuple(
    anyOrderedFilter,
    anyOrderedFilter,
    fc.subarray(['operatorRules', 'rules', 'addresses', 'portSecurity'] as const),
  )
  .map(([before, other, parts]) => ({
    before,
    after: { ...before, ...Object.fromEntries(parts.map((part) => [part, other[part]])) },
  }));
const EVERYTHING = {
  direction: 'ingress',
  addresses: addressSet([wholeFamily(4), wholeFamily(6)]),
  services: ALL_SERVICES,
} as const;

test('impact, guardrails and who-can-reach follow the order too', () => {
  fc.assert(
    fc.property(anyChange, packets, ({ before, after }, probes) => {
      const effects = effectsBetween(before, after).filter(
        ({ direction }) => direction === 'ingress',
      );
      const added = addedViolation(EVERYTHING, { before, after }, new Set());
      for (const packet of probes) {
        const [was, is] = [passes(before, packet), passes(after, packet)];
        const told = new Set(
          effects.filter((each) => holds(blockOf(each), packet)).map(({ effect }) => effect),
        );
        expect([...told]).toEqual(was === is ? [] : [is ? 'opens' : 'closes']);
        expect(added.some((block) => holds(block, packet))).toBe(is && !was);

        const question = {
          ports: portSet([{ min: packet.port, max: packet.port }]),
          protocols: [6],
          source: hostPrefix(packet.remote),
        };
        expect(matchesOf(after, question, new Set()).length > 0).toBe(
          passes(after, { ...packet, protocol: 6 }),
        );
      }
    }),
  );
});

test('filters with the same key judge alike, and order and action are part of the key', () => {
  fc.assert(
    fc.property(anyOrderedFilter, fc.nat(), (filter, at) => {
      const keyOf = filterKeys(() => '');
      const above = filter.operatorRules ?? [];
      const renamed = {
        ...filter,
        rules: filter.rules.map((rule) => ({ ...rule, id: 'other', groupId: 'other' })),
      };
      expect(keyOf(renamed)).toBe(keyOf(filter));
      const flipped = above.map((rule, index) =>
        index === at % above.length ? { ...rule, action: 'deny' as const } : rule,
      );
      for (const operatorRules of [above.toReversed(), flipped]) {
        const other = { ...filter, operatorRules };
        if (keyOf(other) === keyOf(filter))
          expect(admittedTraffic(other, 'ingress')).toEqual(admittedTraffic(filter, 'ingress'));
      }
    }),
  );
});

test('whatever opens at any later moment is told', () => {
  const timed = (rules: readonly Rule[], ends: number[]) =>
    rules.map((rule, at) => ({ ...rule, expiresAt: ends[at] ? new Date(ends[at]) : null }));
  const anyEnds = fc.array(fc.nat(4), { minLength: 20, maxLength: 20 });
  fc.assert(
    fc.property(
      anyFilter,
      anyFilter,
      anyEnds,
      anyEnds,
      packets,
      (first, second, ends, otherEnds, probes) => {
        const before = { ...first, rules: timed(first.rules, ends) };
        const added = timed([...first.rules.slice(0, 2), ...second.rules], otherEnds);
        const after = { ...before, rules: [...before.rules, ...added] };
        const told = [
          ...effectsBetween(before, after),
          ...laterEffects(before, after, new Set(added)),
        ].filter(({ direction }) => direction === 'ingress');
        const at = (moment: number, filter: Filter) => ({
          ...filter,
          rules: filter.rules.filter(({ expiresAt }) => !expiresAt || +expiresAt >= moment),
        });
        for (const packet of probes) {
          const opens = [0, 1, 2, 3, 4, 5].some(
            (moment) => passes(at(moment, after), packet) && !passes(at(moment, before), packet),
          );
          expect(told.some((each) => holds(blockOf(each), packet))).toBe(opens);
        }
      },
    ),
  );
});

test("with stand-ins no opening is missed, and a concealed group's addresses make no difference", () => {
  const concealed = new Set(['db']);
  const masked = (change: Record<'before' | 'after', Filter>) => {
    const standIns = standInsFor(
      { before: change.before.addresses, after: change.after.addresses },
      concealed,
    );
    return { standIns, ...standIns.apply(change) };
  };
  fc.assert(
    fc.property(anyFilter, anyFilter, packets, (before, after, probes) => {
      const { standIns, ...change } = masked({ before, after });
      for (const packet of probes) {
        if (!passes(after, packet) || passes(before, packet)) continue;
        const place = servicePoint(serviceOf(packet));
        const addresses = standIns.widen(addressSet([hostPrefix(packet.remote)]));
        expect(
          addedViolation(
            { direction: 'ingress', addresses, services: [place, place + 1] },
            change,
            new Set(),
          ),
        ).not.toEqual([]);
      }
      const effectsWith = (members: Packet[]) => {
        const addresses = new Map([
          ...before.addresses,
          [
            'db',
            [4, 6].map((family) =>
              hostPrefix(
                members.find(({ remote }) => remote.family === family)?.remote ?? {
                  family,
                  value: 1n,
                },
              ),
            ),
          ],
        ]);
        const told = masked({ before: { ...before, addresses }, after: { ...after, addresses } });
        return effectsBetween(told.before, told.after);
      };
      expect(effectsWith(probes)).toEqual(effectsWith([]));
    }),
  );
});

test('the operator rules that decide some packets are those that decide each of them', () => {
  fc.assert(
    fc.property(anyOrderedFilter, packets, (filter, probes) => {
      const blocks = probes.map((packet) => {
        const place = servicePoint(serviceOf(packet));
        return { addresses: addressSet([hostPrefix(packet.remote)]), services: [place, place + 1] };
      });
      const deciding = probes
        .map((packet) => decide(filter, 'ingress', packet.remote, serviceOf(packet)))
        .flatMap(({ by, rules }) => (by === 'operator_rule' ? rules : []));
      expect(new Set(rulesDeciding(filter, 'ingress', blocks))).toEqual(new Set(deciding));
    }),
  );
});

test('nor do stand-ins miss what a new rule opens below operator rules that stay', () => {
  fc.assert(
    fc.property(anyOrderedFilter, packets, (after, probes) => {
      const before = { ...after, portSecurity: true, rules: [] };
      const addresses = { before: after.addresses, after: after.addresses };
      const standIns = standInsFor(addresses, new Set(['db', 'web']));
      const change = standIns.apply({ before, after });
      for (const packet of probes.filter((each) => passes(after, each) && !passes(before, each))) {
        const place = servicePoint(serviceOf(packet));
        const forbidden = {
          direction: 'ingress' as const,
          addresses: standIns.widen(addressSet([hostPrefix(packet.remote)])),
          services: [place, place + 1],
        };
        expect(addedViolation(forbidden, change, new Set())).not.toEqual([]);
      }
    }),
  );
});
