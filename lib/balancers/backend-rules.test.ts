import fc from 'fast-check';
import { expect, test } from 'vitest';

import { groupBy } from '@/lib/policy/group-by';
import { ALL_PORTS, formatRanges, portSet, subtract } from '@/lib/policy/port-set';

import { backendRules, type Demand, laneKey } from './backend-rules';
import { DEFAULT_SETTINGS, type PortMode } from './settings';

const settings = (backend_port_mode: PortMode) => ({
  ...DEFAULT_SETTINGS,
  backend_port_mode,
  backend_traffic_port_ranges: backend_port_mode === 'fixed' ? '30000-32767' : '',
});

const demand = (port: number | null, more: Partial<Demand> = {}): Demand => ({
  target: 'nodes',
  source: 'B',
  protocol: 'tcp',
  family: 4,
  isHandWritten: false,
  ports: port === null ? ALL_PORTS : [{ min: port, max: port }],
  ...more,
});

const two = (more = {}) => [demand(31223, more), demand(32331, more)];
const written = { isHandWritten: true };

test.each<[PortMode, Demand[], string[]]>([
  ['range', two(), ['31223-32331']],
  ['range', [...two(), demand(null, written)], ['1-65535']],
  ['range', [...two({ ...written, source: '10.0.0.0/8' })], ['31223', '32331']],
  ['exact', two(), ['31223, 32331']],
  ['fixed', two(), ['30000-32767']],
  ['unrestricted', two(), ['1-65535']],
  ['unrestricted', [...two(), ...two(written)], ['1-65535', '31223', '32331']],
])('%s, case %#', (mode, demands, expected) => {
  expect(backendRules(demands, settings(mode)).map(({ ports }) => formatRanges(ports))).toEqual(
    expected,
  );
});

const demands = fc.array(
  fc
    .record({
      port: fc.integer({ min: 30000, max: 32767 }),
      target: fc.constantFrom('nodes', 'pods'),
      source: fc.constantFrom('B', 'F'),
      protocol: fc.constantFrom('tcp', 'udp'),
      family: fc.constantFrom(4, 6),
    })
    .map(({ port, ...lane }) => demand(port, lane)),
  { maxLength: 200, size: 'max' },
);

test('every mode meets each need with one rule a lane, and exact opens nothing else', () => {
  const modes = fc.constantFrom<PortMode>('range', 'exact', 'fixed', 'unrestricted');
  fc.assert(
    fc.property(demands, modes, (all, mode) => {
      const rules = backendRules(all, settings(mode));
      const lanes = groupBy(all, laneKey);
      expect(rules.map(laneKey)).toEqual([...lanes.keys()]);
      for (const rule of rules) {
        const needed = portSet(lanes.get(laneKey(rule))!.flatMap(({ ports }) => ports));
        expect(subtract(needed, rule.ports)).toEqual([]);
        if (mode === 'exact') expect(rule.ports).toEqual(needed);
        if (mode === 'range')
          expect(rule.ports).toEqual([{ min: needed[0].min, max: needed.at(-1)!.max }]);
      }
    }),
  );
});
