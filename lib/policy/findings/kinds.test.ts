import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import { anyFilter } from '@/e2e/support/random-policy';

import { admittedTraffic } from '../evaluator';
import { type Filter, ruleTraffic } from '../filter';
import { formatRanges, NO_PORTS, type PortSet, portSet } from '../port-set';
import { storedPrefix } from '../prefix';
import type { Rule } from '../rule';
import { SENSITIVE_SERVICES } from '../sensitive';
import { portsIn, servicesOf } from '../sets/service-set';
import { subtractTraffic } from '../sets/traffic-set';
import { rulesAfter } from './edits';
import { findingsOf } from './kinds';
import type { Finding, OwnSecurityGroup, Inventory } from './types';

const OWN = { name: 'web', isShared: false, isReferenced: true };
const NO_ADDRESSES = new Map(['web', 'db', 'offices'].map((id) => [id, []]));

function inventoryOf(
  rules: readonly Rule[],
  addresses: Filter['addresses'],
  group: Partial<OwnSecurityGroup> = {},
): Inventory {
  const kept = rules.map((rule) => ({ description: '', ...rule }));
  const facts = { stateful: true, isDefault: false, hasMembers: true, memberRules: [] };
  return {
    groups: [{ ...OWN, ...facts, kind: 'security_group', id: 'web', rules: kept, ...group }],
    managed: [],
    portGroups: [{ ...OWN, kind: 'port_group', id: 'own' }],
    addressGroups: [],
    addresses,
    names: new Map(),
    mostRanges: 1000,
  };
}

function find(kind: string, ...given: Parameters<typeof inventoryOf>) {
  return findingsOf(inventoryOf(...given)).filter((finding) => finding.kind === kind);
}

function coverage(rules: readonly Rule[], addresses: Filter['addresses']) {
  const filter = { rules, addresses, portSecurity: true };
  return [admittedTraffic(filter, 'ingress'), admittedTraffic(filter, 'egress')] as const;
}

function fixed(rules: readonly Rule[], ...findings: Finding[]) {
  return rulesAfter(
    rules,
    findings.flatMap(({ fix }) => fix?.edits ?? []),
  );
}

function tcp(id: string, min: number, max = min, more: Partial<Rule> = {}): Rule {
  const selector = { kind: 'ports', ports: portSet([{ min, max }]), portGroupId: null } as const;
  const common = { groupId: 'web', direction: 'ingress', family: 4, protocol: 6 } as const;
  return { id, ...common, selector, remote: { kind: 'anywhere' }, ...more };
}

const from = (text: string) =>
  ({ remote: { kind: 'prefix', prefix: storedPrefix(text) } }) as const;
const onGroup = (portGroupId: string, ports: PortSet) =>
  ({ selector: { kind: 'ports', ports, portGroupId } }) as const;

const EDGES = [1, 21, 22, 23, 79, 80, 81, 443, 5432, 65535];
const anyRange = fc
  .tuple(fc.constantFrom(...EDGES), fc.constantFrom(0, 0, 0, 1, 60))
  .map(([min, more]) => ({ min, max: Math.min(min + more, 65535) }));
const anyPorts = fc.array(anyRange, { maxLength: 3 }).map(portSet);

/** Some rules are copied with other ports, so that runs and overlaps are common. */
const anyPolicy = fc
  .record({
    filter: anyFilter,
    own: anyPorts,
    lent: anyPorts,
    copies: fc.array(anyRange, { maxLength: 5 }),
  })
  .map(({ filter, own, lent, copies }) => {
    const rules = filter.rules.map((rule, index) =>
      rule.selector.kind === 'ports'
        ? { ...rule, ...(index % 2 ? onGroup('own', own) : onGroup('lent', lent)) }
        : rule,
    );
    const { family = 4, remote = { kind: 'anywhere' } } = rules[0] ?? {};
    const plain = copies.map(({ min, max }, index) =>
      tcp(`copy-${index}`, min, max, { family, remote }),
    );
    return { addresses: filter.addresses, rules: [...rules, ...plain] };
  });

/** Fails too if the random policies seldom have a finding of the kind. */
function forEachFinding(
  kind: string,
  check: (finding: Finding, rules: Rule[], addresses: Filter['addresses']) => void,
  group?: Partial<OwnSecurityGroup>,
) {
  let count = 0;
  fc.assert(
    fc.property(anyPolicy, ({ rules, addresses }) => {
      for (const finding of find(kind, rules, addresses, group)) {
        check(finding, rules, addresses);
        count += 1;
      }
    }),
    { numRuns: 200 },
  );
  expect(count).toBeGreaterThan(30);
}

describe('redundant rules', () => {
  const idsIn = (rules: Rule[], addresses: Filter['addresses'] = NO_ADDRESSES) =>
    find('redundant_rule', rules, addresses).map(
      ({ ruleIds, causeIds }) => `${ruleIds} by ${causeIds}`,
    );

  it("can all go at once, whatever becomes of remote groups and others' port groups", () => {
    fc.assert(
      fc.property(anyPolicy, anyFilter, anyPorts, ({ rules, addresses }, later, ports) => {
        const changed = rules.map((rule) =>
          rule.selector.kind === 'ports' && rule.selector.portGroupId === 'lent'
            ? { ...rule, ...onGroup('lent', ports) }
            : rule,
        );
        const left = fixed(changed, ...find('redundant_rule', rules, addresses));
        expect(coverage(left, later.addresses)).toEqual(coverage(changed, later.addresses));
      }),
      { numRuns: 300 },
    );
  });

  it('are covered by the rules named as the cause', () => {
    forEachFinding('redundant_rule', ({ ruleIds, causeIds = [] }, rules, addresses) => {
      const only = (ids: readonly string[]) =>
        coverage(
          rules.filter(({ id }) => ids.includes(id)),
          addresses,
        );
      expect(only([...causeIds, ...ruleIds])).toEqual(only(causeIds));
    });
  });

  it('include one that several cover together, and the newer of two equals', () => {
    const halves = [tcp('a', 80, 81, from('10.0.0.0/25')), tcp('b', 80, 82, from('10.0.0.128/25'))];
    expect(idsIn([...halves, tcp('c', 80, 80, from('10.0.0.0/24'))])).toEqual(['c by a,b']);
    expect(idsIn([tcp('old', 80), tcp('new', 80)])).toEqual(['new by old']);
  });

  it('never rest on present members, an expiring rule or an exposed service', () => {
    const members = new Map([['db', [storedPrefix('10.0.0.5')]]]);
    const group = tcp('group', 80, 80, { remote: { kind: 'group', id: 'db' } });
    expect(idsIn([group, tcp('host', 80, 80, from('10.0.0.5'))], members)).toEqual([]);
    expect(idsIn([tcp('wide', 80, 90, { expiresAt: new Date() }), tcp('narrow', 80)])).toEqual([]);
    expect(idsIn([tcp('anyone', 22), tcp('office', 22, 22, from('192.0.2.0/24'))])).toEqual([]);
  });
});

describe('merging', () => {
  it('leaves fewer rules and the same coverage', () => {
    forEachFinding('mergeable_rules', (finding, rules, addresses) => {
      const after = fixed(rules, finding);
      expect(after.length).toBe(rules.length - finding.ruleIds.length + 1);
      expect(coverage(after, addresses)).toEqual(coverage(rules, addresses));
    });
  });

  it('gives both families one port group, and leaves an expiring rule alone', () => {
    const rules = ([4, 6] as const).flatMap((family) =>
      [80, 443, 8080].map((port) => tcp(`${family}/${port}`, port, port, { family })),
    );
    const [finding, ...more] = find(
      'mergeable_rules',
      [...rules, tcp('brief', 81, 81, { expiresAt: new Date() })],
      NO_ADDRESSES,
    );
    expect(more).toEqual([]);
    expect(fixed(rules, finding!).map(({ selector }) => selector)).toEqual(
      Array(2).fill(
        onGroup('new-4', portSet([80, 443, 8080].map((min) => ({ min, max: min })))).selector,
      ),
    );
  });
});

describe('sensitive services', () => {
  it('are closed by their fix, which opens nothing and keeps the other ports', () => {
    forEachFinding('sensitive_service', (finding, rules, addresses) => {
      const after = fixed(rules, finding);
      expect(
        find('sensitive_service', after, addresses).flatMap(({ ruleIds }) => ruleIds),
      ).not.toContain(finding.ruleIds[0]);
      const [was, now] = [coverage(rules, addresses), coverage(after, addresses)];
      expect([subtractTraffic(now[0], was[0]), now[1]]).toEqual([[], was[1]]);

      const rule = rules.find(({ id }) => id === finding.ruleIds[0])!;
      if (rule.protocol === null) return;
      const lost = subtractTraffic(ruleTraffic(rule, addresses), now[0]).flatMap(({ services }) =>
        portsIn(services, rule.protocol!),
      );
      const sensitive = SENSITIVE_SERVICES.map(({ port }) => port);
      expect(
        lost.filter(
          ({ min, max }) => max - min > 2 || !sensitive.includes(min) || !sensitive.includes(max),
        ),
      ).toEqual([]);
    });
  });

  it('are found inside a range, but not from an office or a private network', () => {
    const rules = [
      tcp('range', 5000, 5500),
      tcp('office', 22, 22, from('192.0.2.0/24')),
      tcp('lan', 22, 22, from('10.0.0.0/8')),
    ];
    const findings = find('sensitive_service', rules, NO_ADDRESSES);
    expect(findings.map(({ title }) => title)).toEqual([
      'Port 5432 (postgres) is open to the internet',
    ]);
    expect(formatRanges(portsIn(servicesOf(fixed(rules, ...findings)[0]!), 6))).toBe(
      '5000-5431, 5433-5500',
    );
  });
});

describe('rules that match nothing', () => {
  it('can go without any change', () => {
    forEachFinding('matches_nothing', (finding, rules, addresses) => {
      expect(coverage(fixed(rules, finding), addresses)).toEqual(coverage(rules, addresses));
    });
  });

  it("include an empty port group's, but not the idle half of a pair for both families", () => {
    const remote = { kind: 'group', id: 'db' } as const;
    const rules = [
      tcp('v4', 80, 80, { remote }),
      tcp('v6', 80, 80, { remote, family: 6 }),
      tcp('lone', 81, 81, { remote, family: 6 }),
      tcp('empty', 1, 1, onGroup('own', NO_PORTS)),
    ];
    const findings = find('matches_nothing', rules, new Map([['db', [storedPrefix('10.0.0.5')]]]));
    expect(findings.flatMap(({ ruleIds }) => ruleIds)).toEqual(['lone', 'empty']);
  });
});

describe('return paths', () => {
  const stateless = { stateful: false };

  it('are mended by one rule to the same remote, which needs none of its own', () => {
    forEachFinding(
      'no_return_path',
      (finding, rules, addresses) => {
        const after = fixed(rules, finding);
        const rule = rules.find(({ id }) => id === finding.ruleIds[0])!;
        expect(after.slice(0, -1)).toEqual(rules);
        expect(after.at(-1)).toMatchObject({ remote: rule.remote, family: rule.family });
        expect(after.at(-1)!.direction).not.toBe(rule.direction);
        const still = find('no_return_path', after, addresses, stateless).flatMap(
          ({ ruleIds }) => ruleIds,
        );
        expect(still.filter((id) => id === 'new-0' || finding.ruleIds.includes(id))).toEqual([]);
      },
      stateless,
    );
  });

  it("may come from a member's other groups, and are not needed by a stateful one", () => {
    const rules = [tcp('in', 443)];
    const answered = [...rules, tcp('out', 1024, 65535, { direction: 'egress' })];
    const count = (group: Partial<OwnSecurityGroup>) =>
      find('no_return_path', rules, NO_ADDRESSES, group).length;
    expect(count({})).toBe(0);
    expect(count(stateless)).toBe(1);
    expect(count({ ...stateless, memberRules: [answered] })).toBe(0);
    expect(count({ ...stateless, memberRules: [answered, rules] })).toBe(1);
  });
});

it.each([
  [{}, 1],
  [{ hasMembers: true }, 0],
  [{ isReferenced: true }, 0],
  [{ isShared: true }, 0],
  [{ isDefault: true }, 0],
])('a group with %o has %i findings of being unused', (facts, count) => {
  const group = { hasMembers: false, isReferenced: false, ...facts };
  expect(find('unused_group', [], NO_ADDRESSES, group)).toHaveLength(count);
});
