import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import {
  anyFilter,
  anyOrderedFilter,
  anyPacket,
  EDGE_ADDRESSES,
  judgePacket,
  type Packet,
  remoteHolds,
  rulesAdmitting,
} from '@/e2e/support/random-policy';

import { type Filter, ruleTraffic } from '../filter';
import { portSet } from '../port-set';
import { type Address, type Family, storedPrefix } from '../prefix';
import { portProtocol } from '../protocol';
import type { Remote, Rule } from '../rule';
import { isNoTraffic } from '../sets/traffic-set';
import { coverageOf, drawRows } from './coverage';
import { compareOpenings, internetOpenings } from './internet';
import { idleReason, sourceRowsOf } from './sources';
import type { Admitted, CoverageRow } from './types';

const packets = fc.array(anyPacket, { minLength: 60, maxLength: 60 });

const everyRow = (filter: Filter) =>
  drawRows(sourceRowsOf(filter, 'ingress'), undefined, { marks: Infinity, parts: Infinity }).rows;
const rulesIn = ({ lanes, chips }: Admitted) =>
  [
    ...new Set(
      [...lanes.flatMap(({ spans }) => spans), ...chips].flatMap(({ parts }) =>
        parts.map(({ ruleId }) => ruleId),
      ),
    ),
  ].sort();

function rowHolds({ source, families }: CoverageRow, filter: Filter, address: Address) {
  const remote: Remote = source.kind === 'prefix' ? prefix(source.prefix) : source;
  return families.includes(address.family) && remoteHolds(remote, filter, address);
}

/** The spans and chips that someone reading the map would take to admit the packet. */
function marksFor({ lanes, chips }: Admitted, { protocol, port, type, code }: Packet) {
  const inRange = ({ min, max }: { min: number; max: number }) => min <= port && port <= max;
  return [
    ...lanes
      .filter((lane) => lane.protocol === 'any' || lane.protocol === portProtocol(protocol))
      .flatMap((lane) => lane.spans.filter(inRange))
      .map((span) => span.parts.filter(inRange)),
    ...chips
      .filter((chip) => chip.protocol === protocol)
      .filter((chip) => (chip.type ?? type) === type && (chip.code ?? code) === code)
      .map((chip) => chip.parts),
  ];
}

function prefix(text: string): Remote {
  return { kind: 'prefix', prefix: storedPrefix(text) };
}

function tcp(min: number, remote: Remote, family: Family = 4, max = min): Rule {
  const selector = { kind: 'ports', ports: portSet([{ min, max }]), portGroupId: null } as const;
  const id = `${min}/${family}`;
  return { id, groupId: 'web', direction: 'ingress', family, protocol: 6, selector, remote };
}

function filterOf(rules: Rule[], groups: Record<string, string[]> = {}): Filter {
  const addresses = Object.entries(groups).map(([id, all]) => [id, all.map(storedPrefix)] as const);
  return { rules, portSecurity: true, addresses: new Map(addresses) };
}

const ANYWHERE: Remote = { kind: 'anywhere' };
const WEB: Remote = { kind: 'group', id: 'web' };

describe('coverage of random rules', () => {
  it('names exactly the rules that admit a packet', () => {
    fc.assert(
      fc.property(anyFilter, packets, (filter, probes) => {
        const rows = everyRow(filter);
        for (const packet of probes) {
          const shown = rows
            .filter((row) => rowHolds(row, filter, packet.remote))
            .flatMap((row) => marksFor(row, packet).flat())
            .filter((part) => part.family === packet.remote.family);
          const expected = rulesAdmitting(filter, 'ingress', packet).map((rule) => rule.id);
          expect(shown.map((part) => part.ruleId).sort()).toEqual(expected.sort());
        }
      }),
    );
  });

  it('draws nothing in a row, own or inherited, that one of its addresses is refused', () => {
    fc.assert(
      fc.property(anyFilter, packets, (filter, probes) => {
        const coverage = coverageOf(filter, 'ingress');
        for (const row of coverage.rows) {
          const layers = [row, row.inherited];
          const drawn = probes
            .filter((packet) => rowHolds(row, filter, packet.remote))
            .filter((packet) => layers.some((layer) => marksFor(layer, packet).length > 0));
          expect(drawn.filter((p) => rulesAdmitting(filter, 'ingress', p).length === 0)).toEqual(
            [],
          );
        }
      }),
      { numRuns: 300 },
    );
  });

  it('inherits just the rules whose sources hold all of a row, in each of its families', () => {
    fc.assert(
      fc.property(anyFilter, (filter) => {
        for (const row of everyRow(filter)) {
          const expected = filter.rules.filter((rule) => {
            const own = EDGE_ADDRESSES.filter(
              (address) => address.family === rule.family && rowHolds(row, filter, address),
            );
            const isDrawn =
              rule.direction === 'ingress' &&
              !idleReason(rule, filter.addresses) &&
              !rulesIn(row).includes(rule.id);
            return (
              isDrawn &&
              own.length > 0 &&
              own.every((address) => remoteHolds(rule.remote, filter, address))
            );
          });
          expect(rulesIn(row.inherited)).toEqual(expected.map(({ id }) => id).sort());
        }
      }),
    );
  });

  it('under operator rules draws all that passes, and says so where it draws more', () => {
    fc.assert(
      fc.property(anyOrderedFilter, packets, (filter, probes) => {
        const rows = everyRow(filter);
        for (const packet of probes) {
          const holding = rows.filter((row) => rowHolds(row, filter, packet.remote));
          const drawn = (layers: Admitted[]) => layers.flatMap((layer) => marksFor(layer, packet));
          if (judgePacket(filter, 'ingress', packet).passes) {
            expect(drawn(holding)).not.toEqual([]);
            continue;
          }
          const marks = drawn(holding.flatMap((row) => [row, row.inherited]));
          expect(marks.filter((parts) => parts.length === 0)).toEqual([]);
          const own = marks.flat().filter(({ family }) => family === packet.remote.family);
          expect(own.filter(({ limits, but }) => !limits && !but)).toEqual([]);
        }
      }),
    );
  });

  it('calls a rule idle exactly when it admits no packet', () => {
    fc.assert(
      fc.property(anyFilter, (filter) => {
        const expected = filter.rules
          .filter((rule) => rule.direction === 'ingress')
          .filter((rule) => isNoTraffic(ruleTraffic(rule, filter.addresses)));
        expect(
          filter.rules.filter(
            (rule) => rule.direction === 'ingress' && idleReason(rule, filter.addresses),
          ),
        ).toEqual(expected);
      }),
    );
  });

  it('survives JSON', () => {
    fc.assert(
      fc.property(anyFilter, (filter) => {
        const coverage = coverageOf(filter, 'ingress');
        expect(JSON.parse(JSON.stringify(coverage))).toEqual(coverage);
      }),
    );
  });
});

describe('coverage', () => {
  it('puts the widest source first and tells its exposure', () => {
    const rules = [
      tcp(1, WEB),
      tcp(2, { kind: 'address-group', id: 'offices' }),
      tcp(3, prefix('10.0.0.0/8')),
      tcp(4, prefix('2001:db8::/32'), 6),
      tcp(5, ANYWHERE),
    ];
    const groups = { web: ['10.0.0.5'], offices: ['10.1.0.0/24', '203.0.113.0/24'] };
    const { rows } = coverageOf(filterOf(rules, groups), 'ingress');
    expect(rows.map((row) => `${row.source.kind} ${row.exposure}`)).toEqual([
      'anywhere public',
      'prefix public',
      'prefix private',
      'address-group public',
      'group group',
    ]);
  });

  it('joins the families of a source only while they agree', () => {
    const both = [tcp(80, ANYWHERE, 4), tcp(80, ANYWHERE, 6)];
    const families = (rules: Rule[]) =>
      coverageOf(filterOf(rules), 'ingress').rows.map((row) => row.families);
    expect(families(both)).toEqual([[4, 6]]);
    expect(families([...both, tcp(22, ANYWHERE, 6)])).toEqual([[4], [6]]);
  });

  it('does not tell which prefix holds a concealed group', () => {
    const rules = [tcp(80, ANYWHERE), tcp(22, prefix('10.0.0.0/24')), tcp(5432, WEB)];
    const filter = filterOf(rules, { web: ['10.0.0.5'] });
    expect(rulesIn(coverageOf(filter, 'ingress').rows[2]!.inherited)).toEqual(['22/4', '80/4']);
    expect(
      rulesIn(coverageOf(filter, 'ingress', { concealed: new Set(['web']) }).rows[2]!.inherited),
    ).toEqual(['80/4']);
  });

  it('admits everything when port security is off', () => {
    const coverage = coverageOf({ ...filterOf([]), portSecurity: false }, 'egress');
    expect(coverage).toMatchObject({
      unfiltered: true,
      rows: [{ families: [4, 6], exposure: 'public', lanes: [{ protocol: 'any' }] }],
    });
  });
});

describe('what the internet can reach', () => {
  it('counts public prefixes and address groups, but not private ones or members', () => {
    const rules = [
      tcp(22, prefix('203.0.113.0/24')),
      tcp(25, { kind: 'address-group', id: 'relays' }),
      tcp(443, ANYWHERE),
      tcp(5432, prefix('10.0.0.0/8')),
      tcp(6379, WEB),
      tcp(8080, { kind: 'address-group', id: 'nobody' }),
    ];
    const groups = { web: ['203.0.113.9'], relays: ['10.0.0.1', '198.51.100.1'], nobody: [] };
    const openings = internetOpenings(sourceRowsOf(filterOf(rules, groups), 'ingress'), Infinity);
    expect(
      openings.sort(compareOpenings).flatMap((each) => each.rules().map(({ id }) => id)),
    ).toEqual(['443/4', '22/4', '25/4']);
  });
});
