import fc from 'fast-check';
import { expect, test } from 'vitest';

import { admittedTraffic } from '@/lib/policy/evaluator';
import { storedPrefix } from '@/lib/policy/prefix';
import { toRule } from '@/lib/policy/rule';

import { compareRules } from './compare';
import { type Folded, foldRules } from './fold';
import type { PlannedRule } from './plan';
import { readImport } from './read';

const LIMITS = { importBytes: 2 ** 20, importRules: 1000, jsonDepth: 64 };

function rulesOf(rows: readonly string[]) {
  const file = ['group,direction,protocol,ports,remote,description', ...rows].join('\n');
  return readImport(Buffer.from(file), LIMITS).rules;
}

function fold(rules: PlannedRule[], mostRanges = 1000) {
  return foldRules(rules, {
    mostRanges,
    takenNames: ['ports-80+443'],
    newId: () => crypto.randomUUID(),
  });
}

function coverage({ rules, portGroups }: Folded) {
  const ports = new Map(portGroups.map(({ id, ports }) => [id, ports]));
  const meanings = rules.map((rule) => toRule({ ...rule, id: '' }, ports.get(rule.port_group_id!)));
  const addresses = new Map([['a', ['172.16.0.1', 'fd00::1'].map(storedPrefix)]]);
  return ['a', 'b'].flatMap((group) =>
    (['ingress', 'egress'] as const).map((direction) => {
      const own = meanings.filter(({ groupId }) => groupId === group);
      return admittedTraffic({ rules: own, addresses, portSecurity: true }, direction);
    }),
  );
}

const port = fc.integer({ min: 1, max: 30 });
const rows = fc.array(
  fc
    .tuple(
      fc.constantFrom('a,in', 'a,in', 'a,out', 'b,in'),
      fc.oneof(
        fc.constantFrom('tcp,all', 'any,', 'icmp,3', 'icmp,type 8 code 0'),
        ...['tcp', '6', 'udp'].map((protocol) =>
          fc.tuple(port, port).map(([min, more]) => `${protocol},${min}-${min + (more % 4)}`),
        ),
      ),
      fc.constantFrom('any', '10.0.0.0/8', 'a'),
    )
    .map((cells) => cells.join()),
  { minLength: 1, maxLength: 40, size: 'max' },
);

test('folding leaves coverage identical', () => {
  let saved = 0;
  fc.assert(
    fc.property(rows, fc.constantFrom(2, 1000), (file, mostRanges) => {
      const rules = rulesOf(file);
      const folded = fold(rules, mostRanges);
      expect(coverage(folded)).toEqual(coverage({ rules, portGroups: [] }));
      expect(folded.portGroups.every(({ ports }) => ports.length <= mostRanges)).toBe(true);
      saved += rules.length - folded.rules.length;
    }),
    { numRuns: 40 },
  );
  expect(saved).toBeGreaterThan(60);
});

test('a folded import is recognised as the file that it came from', () => {
  fc.assert(
    fc.property(rows, (file) => {
      const rules = rulesOf(file);
      const folded = fold(rules);
      const ports = new Map(folded.portGroups.map(({ id, ports }) => [id, ports]));
      const held = folded.rules.map((rule) => ({ ...rule, id: '' }));
      const compared = compareRules(rules, held, { ports, addresses: new Map() }, () => true);
      expect(compared).toMatchObject({ missing: [], extra: [] });
    }),
    { numRuns: 40 },
  );
});

test('equal ports share a port group, with a free name, and descriptions are kept', () => {
  const { rules, portGroups } = fold(rulesOf(['a,in,tcp,80,any,HTTP', 'a,in,tcp,443,any,TLS']));
  expect(portGroups.map(({ name }) => name)).toEqual(['ports-80+443.2']);
  expect(rules.map(({ description }) => description)).toEqual(['HTTP; TLS', 'HTTP; TLS']);
});
