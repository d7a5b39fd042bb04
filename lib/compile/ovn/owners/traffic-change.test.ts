import fc from 'fast-check';
import { expect, test } from 'vitest';

import { ALL_TRAFFIC } from '@/lib/policy/filter';
import { storedPrefix } from '@/lib/policy/prefix';
import { holdsPacket, type TrafficSet } from '@/lib/policy/sets/traffic-set';

import { readMatch } from '../match';
import { type Filtering, type OwnersAcl, rulesOfPort, trafficChange } from '.';

const MAC = '52:54:00:00:00:01';
const PORTS = [1, 2, 3];
const REMOTE = storedPrefix('10.0.0.9');

type Given = Partial<OwnersAcl> & Pick<OwnersAcl, 'priority' | 'action' | 'match'>;
interface Setting {
  acls?: Given[];
  pin?: string[];
  portSecurity?: string[];
  dropsByDefault?: boolean;
}

const toPorts = (ports: number[]): string => (ports.length > 0 ? `tcp.dst == {${ports}}` : '0');
const admitting = (ports: number[]): TrafficSet =>
  readMatch(
    toPorts(ports),
    { direction: 'egress', addressSet: () => [] },
    { name: '', isIn: () => false },
  )!;

function change(
  { acls = [], pin = ['10.0.0.1'], portSecurity = [], dropsByDefault = false }: Setting,
  before: Filtering,
  after: Filtering,
  above?: Parameters<typeof trafficChange>[3],
) {
  const whole = acls.map((acl): OwnersAcl => ({
    id: 'acl',
    direction: 'egress',
    isAfterBalancing: false,
    tier: 0,
    ...acl,
  }));
  const holder = { acls: whole, addressSets: new Map(), portGroups: new Map(), dropsByDefault };
  const rules = rulesOfPort(
    { switch: holder, portName: 'vm', portSecurity },
    pin.map((address) => ({ mac: MAC, prefix: storedPrefix(address) })),
  );
  const found = Object.entries(trafficChange(rules, 'egress', { before, after }, above)).map(
    ([name, traffic]) =>
      [name, PORTS.filter((port) => holdsPacket(traffic, REMOTE, { protocol: 6, port }))] as const,
  );
  return Object.fromEntries(found.filter(([, ports]) => ports.length > 0));
}

test('we overrule every later tier, unless a pass above us sends a packet there', () => {
  const later = { tier: 1, priority: 30_000, action: 'drop', match: toPorts([1, 2]) };
  const pass = { priority: 2000, action: 'pass', match: toPorts([2, 3]) };
  expect(change({ acls: [later] }, 'owner', ALL_TRAFFIC)).toEqual({ opens: [1, 2] });
  expect(change({ acls: [later, pass] }, 'owner', ALL_TRAFFIC)).toEqual({ opens: [1] });
  expect(change({ acls: [later, pass] }, 'owner', [])).toEqual({});
  expect(change({ acls: [pass], dropsByDefault: true }, 'owner', ALL_TRAFFIC)).toEqual({
    opens: [1],
  });
});

test("operator rules outrank an owner's ACLs, in monitor mode too, but not surely those among their priorities", () => {
  const none = { allow: [], drop: [], isQuarantine: false };
  const above = { before: none, after: { ...none, allow: admitting([1]), drop: admitting([2]) } };
  const under = (priority: number, filtering: Filtering, given = above) => {
    const acls = [
      { priority, action: 'drop', match: toPorts([1]) },
      { priority, action: 'allow', match: toPorts([2]) },
    ];
    return change({ acls }, filtering, filtering, given);
  };
  expect(under(3000, admitting([]))).toEqual({ opens: [1], closes: [2] });
  expect(under(3000, 'monitored')).toEqual({ opens: [1], closes: [2] });
  expect(under(29_000, 'monitored')).toEqual({ mayOpen: [1], mayClose: [2] });
  expect(under(30_500, 'monitored')).toEqual({});
  const quarantine = { before: none, after: { allow: [], drop: ALL_TRAFFIC, isQuarantine: true } };
  expect(under(30_500, 'monitored', quarantine)).toEqual({ closes: [2, 3] });
});

test('one address is enough for an opening, and not for a closing', () => {
  const pin = ['10.0.0.1', '10.0.0.2'];
  const acls = [{ priority: 2000, action: 'allow', match: 'ip4.src == 10.0.0.2 && tcp.dst == 1' }];
  expect(change({ pin, acls }, 'owner', [])).toEqual({ closes: [2, 3], mayClose: [1] });
  expect(change({ pin, portSecurity: [`${MAC} 10.0.0.1/24`] }, 'owner', admitting([1]))).toEqual({
    opens: [1],
    closes: [2, 3],
  });
  expect(change({ portSecurity: [MAC] }, 'owner', ALL_TRAFFIC)).toEqual({});
  expect(change({ portSecurity: ['nonsense'] }, 'owner', ALL_TRAFFIC)).toEqual({ mayOpen: PORTS });
});

const anyPorts = fc.subarray(PORTS);
const anyAcl = fc.record({
  isAfterBalancing: fc.boolean(),
  tier: fc.constantFrom(0, 0, 1),
  priority: fc.constantFrom(0, 900, 1001, 1002, 2000),
  action: fc.constantFrom('allow', 'drop', 'reject', 'pass'),
  ports: anyPorts,
  /** Whether it really matches, where its match also tests what we cannot see. */
  hidden: fc.option(fc.boolean(), { nil: undefined, freq: 2 }),
  /** Settles ties. */
  luck: fc.integer({ min: -5, max: 5 }),
});
type Drawn = typeof anyAcl extends fc.Arbitrary<infer Value> ? Value : never;
type Side = 'owner' | 'shut' | number[];

/** Judges one packet as ovn-nb(5) describes it. */
function passes(port: number, foreign: Drawn[], side: Side, dropsByDefault: boolean): boolean {
  if (side === 'shut') return false;
  const common = { isAfterBalancing: false, tier: 0, ports: PORTS, hidden: undefined, luck: 0 };
  const lowest = [false, true].map((isAfterBalancing) => ({
    ...common,
    isAfterBalancing,
    priority: 0,
    action: 'allow',
  }));
  const ours =
    side === 'owner'
      ? []
      : [
          { ...common, priority: 1002, action: 'allow', ports: side },
          { ...common, priority: 1001, action: 'drop' },
          ...(dropsByDefault ? lowest : []),
        ];
  const all = [...foreign, ...ours].sort((a, b) => b.priority - a.priority || a.luck - b.luck);
  return [false, true].every((stage) => {
    for (const tier of [0, 1]) {
      const first = all.find(
        (acl) =>
          acl.isAfterBalancing === stage &&
          acl.tier === tier &&
          acl.ports.includes(port) &&
          acl.hidden !== false,
      );
      if (first && first.action !== 'pass') return first.action === 'allow';
    }
    return !dropsByDefault || all.length === 0;
  });
}

test('whatever changes is told, and what is told as certain is so', () => {
  const anySide = fc.oneof(fc.constantFrom<Side>('owner', 'owner', 'shut'), anyPorts);
  fc.assert(
    fc.property(
      fc.array(anyAcl, { maxLength: 5 }),
      anySide,
      anySide,
      fc.boolean(),
      (drawn, before, after, dropsByDefault) => {
        const acls = drawn.map(({ ports, hidden, ...acl }) => ({
          ...acl,
          match: toPorts(ports) + (hidden === undefined ? '' : ' && tcp.src == 7'),
        }));
        const filtering = (side: Side): Filtering =>
          typeof side === 'string' ? side : admitting(side);
        const {
          opens = [],
          closes = [],
          mayOpen = [],
          mayClose = [],
        } = change({ acls, dropsByDefault }, filtering(before), filtering(after));
        const places = drawn.map(({ priority }) => priority);
        const isPlain =
          drawn.every(
            ({ hidden, priority }) => hidden === undefined && [900, 2000].includes(priority),
          ) && new Set(places).size === places.length;
        for (const port of PORTS) {
          const [was, is] = [before, after].map((side) =>
            passes(port, drawn, side, dropsByDefault),
          );
          if (is && !was) expect([...opens, ...mayOpen]).toContain(port);
          if (was && !is) expect([...closes, ...mayClose]).toContain(port);
          if (opens.includes(port)) expect([was, is]).toEqual([false, true]);
          if (closes.includes(port)) expect([isPlain ? was : true, is]).toEqual([true, false]);
        }
        if (isPlain) expect([...mayOpen, ...mayClose]).toEqual([]);
      },
    ),
    { numRuns: 500 },
  );
});
