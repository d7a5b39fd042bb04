import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import {
  anyOrderedFilter,
  anyPacket,
  judgePacket,
  type Packet,
  remoteHolds,
  rulesAdmitting,
  serviceOf,
} from '@/e2e/support/random-policy';

import { entriesOf } from '../coverage/entries';
import { coverageOf } from '../coverage/coverage';
import type { Filter } from '../filter';
import { portSet } from '../port-set';
import { type Prefix, storedPrefix } from '../prefix';
import { portProtocol } from '../protocol';
import type { Action, OperatorRule, Remote, Rule } from '../rule';
import { addressPoint } from '../sets/address-set';
import { holdsPoint } from '../sets/edges';
import { servicePoint } from '../sets/service-set';
import { describeOverriding } from './describe-fate';
import { fateOf, fatesOf, type Share } from './shares';

function holds({ rule, remote, within, except, services }: Share, filter: Filter, packet: Packet) {
  const has = (each: Remote) => remoteHolds(each, filter, packet.remote);
  return (
    rule.family === packet.remote.family &&
    holdsPoint(services, servicePoint(serviceOf(packet))) &&
    has(remote) &&
    (!within || has(within.remote)) &&
    !except.some((by) => has(by.remote))
  );
}

describe('under any operator rules', () => {
  const cases = fc.tuple(
    anyOrderedFilter,
    fc.array(anyPacket, { minLength: 60, maxLength: 60 }),
    fc.subarray(['web', 'db']).map((ids) => new Set(ids)),
  );
  const forAll = (check) =>
    fc.assert(
      fc.property(cases, (all) => check(...all)),
      { numRuns: 150 },
    );

  test('the shares, read as they are worded, are exactly what passes', () => {
    forAll((filter, probes, concealed) => {
      const fates = fatesOf(filter, 'ingress', concealed);
      const shares = [...fates.values()].flatMap((fate) => fate.shares);
      for (const packet of probes) {
        const { passes, rules } = judgePacket(filter, 'ingress', packet);
        const holding = shares.filter((share) => holds(share, filter, packet));
        expect(holding.length > 0).toBe(passes);
        expect(
          holding.every(({ addresses }) => holdsPoint(addresses, addressPoint(packet.remote))),
        ).toBe(true);
        for (const rule of passes ? rules : []) {
          expect(holding.map((share) => share.rule)).toContain(rule);
          expect(fates.get(rule)?.hasEffect).toBe(true);
        }
      }
    });
  });

  test("a deny that takes a packet from a group's rule is among its overrides", () => {
    forAll((filter, probes, concealed) => {
      for (const packet of probes) {
        const { first } = judgePacket(filter, 'ingress', packet);
        for (const rule of first?.action === 'deny'
          ? rulesAdmitting(filter, 'ingress', packet)
          : []) {
          const { overrides } = fateOf(rule, { ...filter, concealed });
          const taking = overrides.filter(({ services }) =>
            holdsPoint(services, servicePoint(serviceOf(packet))),
          );
          expect(taking.map(({ by }) => by)).toContain(first);
        }
      }
    });
  });

  test("nothing depends on a concealed group's addresses", () => {
    forAll((filter, _, concealed) => {
      const emptied = new Map([
        ...filter.addresses,
        ...[...concealed].map((id) => [id, []] as const),
      ]);
      expect(fatesOf({ ...filter, addresses: emptied }, 'ingress', concealed)).toEqual(
        fatesOf(filter, 'ingress', concealed),
      );
    });
  });

  test('spelled out for the CSV, a share has just its own services', () => {
    forAll((filter, probes) => {
      for (const share of [...fatesOf(filter, 'ingress').values()].flatMap((fate) => fate.shares)) {
        const entries = entriesOf({ rule: share.rule, share, exposure: 'public' }, true);
        const wrong = probes.filter((packet) => {
          const { protocol, port, type, code } = packet;
          const isListed = entries.some((entry) =>
            'chip' in entry
              ? entry.chip.protocol === protocol &&
                (entry.chip.type ?? type) === type &&
                (entry.chip.code ?? code) === code
              : entry.lane === 'any' ||
                (entry.lane === portProtocol(protocol) && holdsPoint(entry.ports, port)),
          );
          return isListed !== holdsPoint(share.services, servicePoint(serviceOf(packet)));
        });
        expect(wrong).toEqual([]);
      }
    });
  });
});

describe('under a baseline', () => {
  const from = (text: string): Remote => ({ kind: 'prefix', prefix: storedPrefix(text) });
  const ANYWHERE: Remote = { kind: 'anywhere' };
  const tcp = (min: number, max: number, remote: Remote): Rule => ({
    id: `${min}-${max}`,
    groupId: 'web',
    direction: 'ingress',
    family: 4,
    protocol: 6,
    selector: { kind: 'ports', ports: portSet([{ min, max }]), portGroupId: null },
    remote,
  });
  const ordered = (action: Action, rule: Rule): OperatorRule => ({
    ...rule,
    id: `${action} ${rule.id}`,
    groupId: 'policy',
    action,
  });
  const hostile = Array.from({ length: 50_000 }, (_, n): Prefix => ({
    family: 4,
    value: BigInt(0x2000_0000 + n * 512),
    length: 24,
  }));
  const above = {
    addresses: new Map([['list', hostile]]),
    operatorRules: [
      ordered('deny', tcp(1, 65535, { kind: 'address-group', id: 'list' })),
      ordered('allow', tcp(9100, 9100, from('10.9.0.0/24'))),
      ordered('pass', tcp(22, 22, from('10.0.0.0/8'))),
      ordered('deny', tcp(22, 22, ANYWHERE)),
    ],
  };
  const names = new Map([['list', 'hostile']]);

  test.each([
    [tcp(22, 22, from('10.1.0.0/16')), undefined, undefined],
    [tcp(22, 22, from('192.0.2.0/24')), 'denied', ['denies TCP 22']],
    [tcp(80, 80, from('32.0.0.0/25')), 'denied', ['denies TCP 80']],
    [tcp(9100, 9100, from('10.9.0.7')), 'granted', ['already allows it']],
    [
      tcp(20, 25, ANYWHERE),
      'partly',
      [
        'denies TCP 22, except from 10.0.0.0/8',
        'denies TCP 20-21, 23-25 from address group hostile',
      ],
    ],
  ])('says what is left of rule %#', (rule, extent, texts) => {
    const told = describeOverriding(new Map([[rule, fateOf(rule, above)]]), above, names);
    expect([told?.extent, told?.notes.map(({ text }) => text)]).toEqual([extent, texts]);
  });

  test('a map names the block list, strikes out what is denied, and moves what is passed to its source', () => {
    const coverage = coverageOf(
      { ...above, rules: [tcp(20, 25, ANYWHERE)], portSecurity: true },
      'ingress',
    );
    const spans = ({ lanes }) =>
      lanes.flatMap((lane) => lane.spans.map(({ min, max }) => `${min}-${max}`)).join();
    expect(
      coverage.rows.map((row) => [row.source, row.except, spans(row), spans(row.overridden)]),
    ).toEqual([
      [ANYWHERE, [{ kind: 'address-group', id: 'list' }], '20-21,23-25', '22-22'],
      [{ kind: 'prefix', prefix: '10.0.0.0/8' }, [], '22-22', ''],
      [{ kind: 'prefix', prefix: '10.9.0.0/24' }, [], '9100-9100', ''],
    ]);
    expect(JSON.stringify(coverage).length).toBeLessThan(5000);
  });
});
