import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { anyFilter, anyPacket, rulesAdmitting } from '@/e2e/support/random-policy';

import { admittedTraffic } from '../evaluator';
import type { Filter } from '../filter';
import { storedPrefix } from '../prefix';
import { icmpOf, portProtocol } from '../protocol';
import { type RuleFields, toRule } from '../rule';
import { prefilledForm, prefillOf } from '../rule-form/prefill';
import { readForm } from '../rule-form/read-form';
import { holdsPacket } from '../sets/traffic-set';
import type { Endpoint } from './endpoint';
import { judge } from './judge';
import type { Packet } from './packet';
import { ruleFor } from './suggest';
import { describeMiss } from './wording';

const mac = 'fa:16:3e:00:00:01';
const pinned = (...addresses: string[]) =>
  addresses.map((text) => ({ mac, prefix: storedPrefix(text) }));

function endpointOf(changes: Partial<Endpoint>): Endpoint {
  const filter: Filter = { rules: [], addresses: new Map(), portSecurity: true };
  return {
    ...filter,
    enabled: true,
    stateful: true,
    mac,
    pin: pinned('10.9.0.1', 'fd09::1'),
    ...changes,
  };
}

function tcp(port: number, address = '10.0.0.5'): Packet {
  return { direction: 'ingress', remote: storedPrefix(address), service: { protocol: 6, port } };
}

function rule(id: string, fields: Partial<RuleFields>) {
  return toRule({ ...ruleFor(tcp(22)), ...fields, id, security_group_id: 'web' });
}

const ports = (port_range_min: number, port_range_max = port_range_min) => ({
  port_range_min,
  port_range_max,
});

const anyCase = fc
  .tuple(anyFilter, anyPacket, fc.constantFrom('ingress' as const, 'egress' as const))
  .filter(([, { protocol, remote }]) => protocol !== icmpOf(remote.family === 4 ? 6 : 4))
  .map(([filter, raw, direction]) => {
    const { remote, protocol, port, type, code } = raw;
    const detail =
      protocol === icmpOf(remote.family) ? { type, code } : portProtocol(protocol) && { port };
    const packet: Packet = { direction, remote, service: { protocol, ...detail } };
    return { endpoint: endpointOf(filter), raw, packet };
  });

const forAll = (check) => fc.assert(fc.property(anyCase, check), { numRuns: 400 });

describe('for any policy and packet', () => {
  test('the rules named are exactly those that admit it, and coverage agrees', () => {
    forAll(({ endpoint, raw, packet }) => {
      const { verdict, rules } = judge(endpoint, packet);
      expect(rules).toEqual(rulesAdmitting(endpoint, packet.direction, raw));
      const covered = admittedTraffic(endpoint, packet.direction);
      expect(verdict === 'allow').toBe(holdsPacket(covered, packet.remote, packet.service));
    });
  });

  test('the suggested rule allows it, and survives the link to the editor', () => {
    forAll(({ endpoint, packet }) => {
      const { verdict, suggestion } = judge(endpoint, packet);
      expect(suggestion === undefined).toBe(verdict === 'allow');
      if (!suggestion) return;
      const added = rule('added', suggestion);
      expect(judge({ ...endpoint, rules: [...endpoint.rules, added] }, packet).rules).toEqual([
        added,
      ]);
      const { plan } = readForm(prefilledForm(prefillOf(suggestion)));
      expect(plan?.rules.map((fields) => rule('added', fields))).toEqual([added]);
    });
  });

  test('a near miss would admit it if just what differs were mended', () => {
    forAll(({ endpoint, raw, packet }) => {
      const wanted = rule('wanted', ruleFor(packet));
      for (const { rule: missed, differences } of judge(endpoint, packet).misses) {
        const mends = {
          family: { family: wanted.family },
          remote: {
            remote: wanted.remote,
            ...(missed.remote.kind === 'prefix' && { family: wanted.family }),
          },
          protocol: { protocol: wanted.protocol, selector: wanted.selector },
          port: { selector: wanted.selector },
          icmp: { selector: wanted.selector },
        };
        const admits = (mended) => {
          const rules = [Object.assign({ ...missed }, ...mended.map((name) => mends[name]))];
          return rulesAdmitting({ ...endpoint, rules }, packet.direction, raw).length > 0;
        };
        expect(admits(differences)).toBe(true);
        for (const kept of differences)
          expect(admits(differences.filter((name) => name !== kept))).toBe(false);
      }
    });
  });
});

test('misses come nearest first, and say what differs', () => {
  const rules = [
    rule('unrelated', { protocol: 'udp', remote_ip_prefix: '192.0.2.0/24' }),
    rule('far', ports(8080)),
    rule('twice', { ...ports(23), remote_ip_prefix: '192.0.2.0/24' }),
    rule('close', ports(23, 25)),
  ];
  const { misses } = judge(endpointOf({ rules }), tcp(22));
  expect(misses.map((miss) => [miss.rule.id, describeMiss(miss, tcp(22))])).toEqual([
    ['close', 'It does not include port 22.'],
    ['far', 'It does not include port 22.'],
    ['twice', 'It does not include 10.0.0.5, and does not include port 22.'],
  ]);
});

test.each([
  [{ enabled: false, portSecurity: false }, 'drop', 'admin_down'],
  [{ portSecurity: false, rules: [] }, 'allow', 'port_security_off'],
  [{ pin: pinned('fd09::1') }, 'drop', 'no_address'],
  [{ pin: [] }, 'drop', 'no_address'],
  [{ pin: [], isAddressFree: true }, 'allow', 'rule'],
])('with %o the verdict is %s, by %s', (changes, verdict, reason) => {
  const endpoint = endpointOf({ rules: [rule('ssh', {})], ...changes });
  expect(judge(endpoint, tcp(22))).toMatchObject({ verdict, reason });
});

test.each([
  [[ports(22)], 'drop'],
  [[ports(32768, 50000)], 'partly'],
  [[ports(1024, 50000), ports(50001, 60999)], 'allow'],
  [[{ ...ports(1, 65535), remote_ip_prefix: '192.0.2.0/24' }], 'drop'],
])('stateless replies under the egress rules %j: %s', (egress, verdict) => {
  const back = egress.map((fields) => rule('back', { direction: 'egress', ...fields }));
  const endpoint = endpointOf({ stateful: false, rules: [rule('ssh', {}), ...back] });
  const { replies } = judge(endpoint, tcp(22));
  expect(replies?.verdict).toBe(verdict);

  const rules = [
    ...endpoint.rules,
    ...(replies?.suggestion ? [rule('fix', replies.suggestion)] : []),
  ];
  expect(judge({ ...endpoint, rules }, tcp(22)).replies).toEqual({ verdict: 'allow' });
  expect(judge({ ...endpoint, stateful: true }, tcp(22)).replies).toBeUndefined();
});
