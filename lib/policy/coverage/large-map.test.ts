import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import type { Filter } from '../filter';
import { countPorts, intersect, type PortSet, portSet, subtract } from '../port-set';
import { storedPrefix } from '../prefix';
import type { Remote, Rule } from '../rule';
import { coverageOf, drawRows, ROWS_PER_PAGE } from './coverage';
import { sourceRowsOf } from './sources';

const ANYWHERE: Remote = { kind: 'anywhere' };
const BASE = {
  groupId: 'web',
  direction: 'ingress',
  family: 4,
  protocol: 6,
  remote: ANYWHERE,
} as const;

const filterOf = (rules: Rule[]): Filter => ({ rules, portSecurity: true, addresses: new Map() });
const prefix = (text: string): Remote => ({ kind: 'prefix', prefix: storedPrefix(text) });

describe('a large map', () => {
  const onPorts = (ports: PortSet, remote: Remote, id: string): Rule => ({
    ...BASE,
    remote,
    id,
    selector: { kind: 'ports', ports, portGroupId: 'many' },
  });
  const hostAt = (index: number) => prefix(`10.0.${index >> 8}.${index & 255}`);

  it('leaves no open port of the view blank, and calls nothing open that is not', () => {
    const anyPorts = fc
      .array(fc.tuple(fc.integer({ min: 1, max: 300 }), fc.nat(2)), {
        minLength: 1,
        maxLength: 80,
        size: 'max',
      })
      .map((runs) => portSet(runs.map(([min, more]) => ({ min, max: min + more }))));
    const anyView = fc
      .tuple(fc.integer({ min: 1, max: 200 }), fc.nat(200))
      .map(([min, more]) => ({ min, max: min + more }));
    let summaries = 0;
    fc.assert(
      fc.property(anyPorts, anyView, fc.integer({ min: 1, max: 20 }), (ports, view, marks) => {
        const rows = sourceRowsOf(filterOf([onPorts(ports, ANYWHERE, 'many')]), 'ingress');
        const spans = drawRows(rows, view, { marks, parts: 1 }).rows.flatMap(({ lanes }) =>
          lanes.flatMap((lane) => lane.spans),
        );
        expect(spans.length).toBeLessThanOrEqual(marks);
        expect(subtract(intersect(ports, portSet([view])), portSet(spans))).toEqual([]);
        for (const span of spans)
          expect(countPorts(intersect(ports, portSet([span])))).toBe(
            span.openPorts ?? span.max - span.min + 1,
          );
        summaries += spans.filter(({ openPorts }) => openPorts).length;
      }),
    );
    expect(summaries).toBeGreaterThan(50);
  });

  it('stays small with 1,000 sources on a group of 999 ranges, and pages through them all', () => {
    const ports = portSet(
      Array.from({ length: 999 }, (_, at) => ({ min: 1000 + 2 * at, max: 1000 + 2 * at })),
    );
    const filter = filterOf(
      Array.from({ length: 1000 }, (_, at) => onPorts(ports, hostAt(at), `rule-${at}`)),
    );
    const last = coverageOf(filter, 'ingress', { page: 999 });
    expect(last).toMatchObject({ page: 1000 / ROWS_PER_PAGE, rowCount: 1000, isAbridged: true });
    expect(last.rows.at(-1)?.source).toEqual({ kind: 'prefix', prefix: '10.0.3.231/32' });
    expect(JSON.stringify(last).length).toBeLessThan(60_000);
    const [zoomed] = coverageOf(filter, 'ingress', { ports: { min: 1001, max: 1004 } }).rows;
    expect(zoomed?.lanes[0]?.spans).toMatchObject(
      [1002, 1004].map((port) => ({ min: port, max: port })),
    );
  });

  it('counts the rules and chips that it does not list', () => {
    const overlapping = Array.from({ length: 2000 }, (_, at) =>
      onPorts(portSet([{ min: 10_000 + at, max: 60_000 - at }]), ANYWHERE, `range-${at}`),
    );
    const pings = Array.from({ length: 500 }, (_, at): Rule => ({
      ...BASE,
      id: `icmp-${at}`,
      protocol: 1,
      selector: { kind: 'icmp', type: at >> 8, code: at & 255 },
    }));
    const [row] = coverageOf(filterOf([...overlapping, ...pings]), 'ingress').rows;
    const [span] = row!.lanes[0]!.spans;
    expect([span!.parts.length + span!.moreRules, row!.chips.length + row!.moreChips]).toEqual([
      2000, 500,
    ]);
    expect(JSON.stringify(row).length).toBeLessThan(60_000);
  });
});
