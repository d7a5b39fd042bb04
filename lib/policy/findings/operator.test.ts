import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { anyOrderedFilter, anyPacket, judgePacket } from '@/e2e/support/random-policy';

import { admittedTraffic } from '../evaluator';
import type { OperatorPolicy } from '../operator/policy';
import { portSet } from '../port-set';
import { storedPrefix } from '../prefix';
import type { Action, OperatorRule, Rule } from '../rule';
import { subtractTraffic } from '../sets/traffic-set';
import { rulesAfter } from './edits';
import { findingsOf } from './kinds';
import type { Inventory, OwnSecurityGroup } from './types';

function rule(id: string, port: number, more: Partial<Rule> = {}): Rule {
  const selector = {
    kind: 'ports',
    ports: portSet([{ min: port, max: port }]),
    portGroupId: null,
  } as const;
  return {
    id,
    groupId: 'web',
    direction: 'ingress',
    family: 4,
    protocol: 6,
    selector,
    remote: { kind: 'anywhere' },
    ...more,
  };
}
const above = (action: Action, ...given: Parameters<typeof rule>): OperatorRule => ({
  ...rule(...given),
  action,
});
const office = { remote: { kind: 'prefix', prefix: storedPrefix('192.0.2.0/24') } } as const;

function policy(
  id: string,
  rules: readonly OperatorRule[],
  scope: Partial<OperatorPolicy> = {},
): OperatorPolicy {
  return {
    id,
    name: id,
    priority: 1,
    projectId: null,
    groupIds: null,
    rules: rules.map((each) => ({ ...each, groupId: id })),
    ...scope,
  };
}

function findings(
  rules: readonly Rule[],
  policies: OperatorPolicy[],
  group: Partial<OwnSecurityGroup> = {},
  more: Partial<Inventory> = {},
) {
  const facts = {
    name: 'web',
    isShared: false,
    isReferenced: true,
    stateful: true,
    isDefault: false,
    hasMembers: true,
  };
  return findingsOf({
    groups: [
      { ...facts, kind: 'security_group', id: 'web', rules, memberRules: [rules], ...group },
    ],
    operator: { projectId: 'home', policies, concealed: new Set(), isExamined: true },
    managed: [],
    portGroups: [],
    addressGroups: [],
    addresses: new Map(),
    names: new Map(policies.map(({ id }) => [id, id])),
    mostRanges: 1000,
    ...more,
  });
}
const told = (...given: Parameters<typeof findings>) =>
  findings(...given).map(({ kind, ruleIds, fix }) => `${kind} ${ruleIds}${fix ? ' fix' : ''}`);

test('what is called overridden or shadowed decides no packet, and no fix opens anything once the policy is gone', () => {
  const packets = fc.array(anyPacket, { minLength: 30, maxLength: 30 });
  fc.assert(
    fc.property(anyOrderedFilter, packets, (given, probes) => {
      const filter = { ...given, portSecurity: true };
      const { rules, addresses, operatorRules = [] } = filter;
      const found = findings(rules, [policy('p', operatorRules)], {}, { addresses });
      const idle = found
        .filter(({ kind }) => /overridden|shadowed/.test(kind))
        .flatMap(({ ruleIds }) => ruleIds);
      for (const packet of probes) {
        const { first, rules: deciding } = judgePacket(filter, 'ingress', packet);
        expect([first, ...deciding].filter((each) => each && idle.includes(each.id))).toEqual([]);
      }
      const alone = (some: readonly Rule[]) =>
        admittedTraffic({ rules: some, addresses, portSecurity: true }, 'ingress');
      for (const { kind, fix } of found) {
        const after = alone(rulesAfter(rules, fix?.edits ?? []));
        expect(subtractTraffic(after, alone(rules))).toEqual([]);
        if (kind === 'redundant_rule' || kind === 'mergeable_rules')
          expect(after).toEqual(alone(rules));
      }
    }),
  );
});

describe('SSH from anywhere', () => {
  const ssh = [rule('ssh', 22)];
  const deny = [above('deny', 'no', 22)];

  test('is overridden and not exposed, unless a member escapes the deny', () => {
    const scoped = policy('p', deny, { groupIds: ['locked'] });
    expect(told(ssh, [policy('p', deny)])).toEqual(['overridden_rule ssh fix']);
    expect(findings(ssh, [policy('p', deny)])[0]?.title).toBe(
      'A rule is overridden by operator policy p',
    );
    expect(told(ssh, [scoped], { memberGroups: [['web', 'locked']] })).toEqual([
      'overridden_rule ssh',
    ]);
    expect(told(ssh, [scoped], { memberGroups: [['web', 'locked'], ['web']] })).toEqual([
      'sensitive_service ssh fix',
    ]);
    expect(told(ssh, [policy('p', [above('pass', 'office', 22, office), ...deny])])).toEqual([]);
  });

  test('never makes a narrower rule redundant, even while it is denied', () => {
    const rules = [...ssh, rule('office', 22, office)];
    expect(told(rules, [policy('p', [above('pass', 'office', 22, office), ...deny])])).toEqual([]);
  });

  test("is the operator's finding where a policy allows it", () => {
    const [finding, ...others] = findings(ssh, [policy('p', [above('allow', 'open', 22)])]);
    expect([finding?.kind, finding?.subject.kind, others]).toEqual([
      'sensitive_service',
      'operator_policy',
      [],
    ]);
  });
});

test.each([
  [{}, {}, {}, true],
  [{ projectId: 'home' }, { projectId: 'home' }, {}, true],
  [{ groupIds: ['a', 'b'] }, { groupIds: ['a', 'b'] }, {}, true],
  [{ projectId: 'home' }, {}, {}, false],
  [{ groupIds: ['a'] }, {}, {}, false],
  [{ groupIds: [] }, { groupIds: [] }, {}, false],
  [{}, {}, { expiresAt: new Date(0) }, false],
])('a deny for %j shadows an allow for %j, with %j: %s', (first, second, more, isShadowed) => {
  const policies = [
    policy('p', [above('deny', 'no', 80, more)], first),
    policy('q', [above('allow', 'yes', 80, office)], second),
  ];
  expect(told([], policies)).toEqual(isShadowed ? ['shadowed_operator_rule yes'] : []);
});

test('a rule that meets very many earlier ones is shadowed by a wider one among them', () => {
  const narrow = Array.from({ length: 120 }, (_, at) => above('deny', `no-${at}`, at + 1, office));
  const all = { selector: { kind: 'all' } } as const;
  const last = above('allow', 'yes', 1, { ...all, ...office });
  const shadowedAmong = (rules) =>
    told([], [policy('p', rules)]).filter((each) => /shadowed/.test(each));
  expect(shadowedAmong([...narrow, last])).toEqual([]);
  expect(shadowedAmong([...narrow, above('deny', 'wide', 1, all), last])).toEqual([
    'shadowed_operator_rule yes',
  ]);
});

describe('in a stateless group', () => {
  const stateless = { stateful: false };
  const allEgress = { direction: 'egress', protocol: null, selector: { kind: 'all' } } as const;

  test("an operator's allow of UDP that a rule admits too needs a return path, and one of TCP does not", () => {
    const [dns, policies] = [
      rule('dns', 53, { protocol: 17 }),
      [policy('p', [above('allow', 'yes', 53, { protocol: 17 })])],
    ];
    expect(told([dns], policies, stateless)).toEqual(['unanswered_operator_allow yes']);
    expect(told([dns, rule('back', 1, allEgress)], policies, stateless)).toEqual([]);
    expect(told([], policies, stateless)).toEqual([]);
    expect(told([rule('web', 80)], [policy('p', [above('allow', 'yes', 80)])], stateless)).toEqual(
      [],
    );
  });

  test('replies that an operator denies get no fix', () => {
    expect(
      told([rule('web', 80)], [policy('p', [above('deny', 'no', 1, allEgress)])], stateless),
    ).toEqual(['no_return_path web']);
    expect(
      told(
        [rule('web', 80)],
        [policy('p', [above('deny', 'no', 1, { ...allEgress, ...office })])],
        stateless,
      ),
    ).toEqual(['no_return_path web fix']);
  });
});

test("a deny is not called needless for a block list's present entries", () => {
  const list = { remote: { kind: 'address-group', id: 'list' } } as const;
  const addresses = new Map([['list', [office.remote.prefix]]]);
  const under = (...rules: OperatorRule[]) => told([], [policy('p', rules)], {}, { addresses });
  const feed = above('deny', 'feed', 80, list);
  expect(under(feed, above('deny', 'own', 80, office))).toEqual([]);
  expect(under(above('deny', 'own', 80, office), feed)).toEqual([]);
  expect(under(feed, { ...feed, id: 'again' })).toEqual(['shadowed_operator_rule again']);
  expect(under(feed, above('allow', 'yes', 80, office))).toEqual(['shadowed_operator_rule yes']);
});

test('a rule that seems unused names the allow that takes its traffic', () => {
  const traffic = {
    unusedRules: new Map([['web', null]]),
    unusedEntries: new Map(),
    watched: new Map([['web', { share: 1, hasLosses: false }]]),
    drift: [],
  };
  const detail = (port: number) =>
    findings([rule('web', 80)], [policy('p', [above('allow', 'yes', port)])], {}, { traffic })[0]
      ?.detail;
  expect(detail(80)).toContain('What is allowed by operator policy p is not counted');
  expect(detail(81)).not.toContain('operator');
});
