import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { anyOrderedFilter, anyPacket, judgePacket, serviceOf } from '@/e2e/support/random-policy';

import { widened } from '../filter';
import { quarantineRules } from '../operator/policy';
import { storedPrefix } from '../prefix';
import { type Action, type Direction, type OperatorRule, type RuleFields, toRule } from '../rule';
import type { Service } from '../sets/service-set';
import type { Endpoint } from './endpoint';
import { judge } from './judge';
import type { Packet } from './packet';
import { CLIENT_PORTS } from './replies';
import { ruleFor } from './suggest';

const mac = 'fa:16:3e:00:00:01';
const PLAIN: Endpoint = {
  rules: [],
  addresses: new Map(),
  portSecurity: true,
  enabled: true,
  stateful: true,
  mac,
  pin: ['10.9.0.1', 'fd09::1'].map((text) => ({ mac, prefix: storedPrefix(text) })),
};

const [SSH, DNS] = [
  { protocol: 6, port: 22 },
  { protocol: 17, port: 53 },
];
const packetOf = (service: Service, direction: Direction = 'ingress', address = '10.0.0.5') => ({
  direction,
  remote: storedPrefix(address),
  service,
});
const ruleOf = (fields: RuleFields) => toRule({ ...fields, id: 'own', security_group_id: 'web' });
const above = (action: Action, packet: Packet): OperatorRule => ({
  ...ruleOf(ruleFor(packet)),
  id: action,
  action,
});
const everything = (action: Action, direction: Direction): OperatorRule => ({
  ...above(action, packetOf(SSH, direction)),
  protocol: null,
  selector: { kind: 'all' },
});

describe('for any operator rules and packet', () => {
  const cases = fc.tuple(anyOrderedFilter, fc.array(anyPacket, { minLength: 20, maxLength: 20 }));
  const forAll = (check) =>
    fc.assert(
      fc.property(cases, ([filter, probes]) => {
        for (const raw of probes)
          check(filter, raw, { direction: 'ingress', remote: raw.remote, service: serviceOf(raw) });
      }),
      { numRuns: 150 },
    );

  test('the deciding rule and the pass are named, and only a rule that helps is offered', () => {
    forAll((filter, raw, packet) => {
      const { first, passes, rules } = judgePacket(filter, 'ingress', raw);
      const judged = judge({ ...PLAIN, ...filter }, packet);
      expect([judged.verdict === 'allow', judged.rules]).toEqual([passes, rules]);
      expect(judged.passedBy).toBe(first?.action === 'pass' ? first : undefined);
      expect(!!judged.suggestion).toBe(!passes && first?.action !== 'deny');
    });
  });

  test('the verdict is unknown exactly if concealed groups could change it', () => {
    const ids = ['web', 'db', 'offices'];
    const subsets = ids.reduce<string[][]>(
      (all, id) => all.flatMap((some) => [some, [...some, id]]),
      [[]],
    );
    forAll((filter, raw, packet) => {
      const addresses = new Map(ids.map((id) => [id, []]));
      const verdicts = new Set(
        subsets.map(
          (some) =>
            judgePacket({ ...filter, addresses: widened(addresses, some) }, 'ingress', raw).passes,
        ),
      );
      const { verdict } = judge(
        { ...PLAIN, ...filter, addresses, concealed: new Set(ids) },
        packet,
      );
      expect(verdict).toBe(verdicts.size > 1 ? 'unknown' : verdicts.has(true) ? 'allow' : 'drop');
    });
  });
});

test('housekeeping passes above a deny, and DHCP not above a quarantine', () => {
  const dhcp = packetOf({ protocol: 17, port: 67 }, 'egress', '255.255.255.255');
  const solicitation = packetOf({ protocol: 58, type: 135, code: 0 }, 'ingress', 'fd09::2');
  const reasonsAt = (changes: Partial<Endpoint>) =>
    [dhcp, solicitation, packetOf(SSH)].map(
      (packet) => judge({ ...PLAIN, ...changes }, packet).reason,
    );
  const quarantined = (...sources: string[]) => {
    const quarantine = { allow: sources.map(storedPrefix) };
    return { quarantine, operatorRules: quarantineRules(quarantine) };
  };
  const operatorRules = [everything('deny', 'ingress'), everything('deny', 'egress')];
  for (const mode of [{}, { portSecurity: false }, { isMonitored: true }]) {
    expect(reasonsAt({ ...mode, operatorRules })).toEqual([
      'dhcp_request',
      'neighbour_discovery',
      'operator_deny',
    ]);
    expect(reasonsAt({ ...mode, ...quarantined('10.0.0.5') })).toEqual([
      'quarantine',
      'neighbour_discovery',
      'forensic_source',
    ]);
    expect(reasonsAt({ ...mode, ...quarantined() })).toEqual([
      'quarantine',
      'quarantine',
      'quarantine',
    ]);
  }
});

describe('at a stateless interface', () => {
  const repliesTo = (service: Service, isOwnToo: boolean, ...operatorRules: OperatorRule[]) => {
    const rules = isOwnToo ? [ruleOf(ruleFor(packetOf(service)))] : [];
    return judge({ ...PLAIN, stateful: false, rules, operatorRules }, packetOf(service)).replies;
  };
  const allowing = (service: Service) => above('allow', packetOf(service));

  test("an operator's allow gets its replies, but for UDP that a stateless rule admits too", () => {
    expect(repliesTo(SSH, true, everything('deny', 'egress'), allowing(SSH))?.verdict).toBe(
      'allow',
    );
    expect(repliesTo(DNS, false, allowing(DNS))?.verdict).toBe('allow');
    expect(repliesTo(DNS, true, allowing(DNS))).toMatchObject({
      verdict: 'drop',
      suggestion: { direction: 'egress' },
    });
  });

  test('no rule is offered for replies that an operator denies', () => {
    expect(repliesTo(SSH, true, everything('deny', 'egress'))).toEqual({
      verdict: 'drop',
      isDenied: true,
    });
  });

  test('denied replies that its own rules admit are surely dropped only on a bridge', () => {
    const rules = [
      ruleOf(ruleFor(packetOf(SSH))),
      ruleOf(ruleFor(packetOf(SSH, 'egress'), CLIENT_PORTS)),
    ];
    const endpoint = {
      ...PLAIN,
      stateful: false,
      rules,
      operatorRules: [everything('deny', 'egress')],
    };
    const verdicts = [false, true].map(
      (isOnAgent) => judge({ ...endpoint, isOnAgent }, packetOf(SSH)).replies?.verdict,
    );
    expect(verdicts).toEqual(['partly', 'drop']);
  });

  test('the reply to an allowed ping passes above a deny', () => {
    const operatorRules = [
      everything('deny', 'egress'),
      allowing({ protocol: 1, type: 8, code: 0 }),
    ];
    const reply = packetOf({ protocol: 1, type: 0, code: 0 }, 'egress');
    expect(judge({ ...PLAIN, stateful: false, operatorRules }, reply).reason).toBe(
      'operator_reply',
    );
    expect(judge({ ...PLAIN, operatorRules }, reply).reason).toBe('operator_deny');
  });
});
