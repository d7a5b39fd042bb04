import fc from 'fast-check';
import { expect, test } from 'vitest';

import { portRanges } from '@/e2e/support/random-ports';
import { portSet } from '@/lib/policy/port-set';
import { toRule } from '@/lib/policy/rule';

import { compileRule, portExpression } from './acl';

const ID = '11111111-1111-4111-8111-111111111111';
const NAME = ID.replaceAll('-', '_');

function compile(fields, ranges?, stateful = true) {
  const stored = {
    id: ID,
    security_group_id: ID,
    direction: 'ingress',
    ethertype: 'IPv4',
    protocol: null,
    port_range_min: null,
    port_range_max: null,
    port_group_id: null,
    remote_ip_prefix: null,
    remote_group_id: null,
    remote_address_group_id: null,
    ...fields,
  };
  return compileRule(toRule(stored, ranges), stateful);
}

/**
 * Reads a match by OVN's grammar, in which `&&` and `||` cannot share a level. Gives a test on a
 * port, and on whether all the match's other terms hold.
 */
function parseMatch(match: string): (port: number, othersHold: boolean) => boolean {
  const tokens = match.split(/\s*(&&|\|\||[()])\s*/).filter(Boolean);
  const term = () => {
    const token = tokens.shift()!;
    if (token === '(') {
      const inner = expression();
      expect(tokens.shift()).toBe(')');
      return inner;
    }
    const [, operator, operand] = /^tcp\.dst (==|>=|<=) (\d+|\{\d+(?:, \d+)*\})$/.exec(token) ?? [];
    if (!operator) return (_, othersHold) => othersHold;
    const values = operand.match(/\d+/g)!.map(Number);
    if (operator === '==') return (port) => values.includes(port);
    return operator === '>=' ? (port) => port >= values[0] : (port) => port <= values[0];
  };
  const expression = () => {
    const [terms, operators] = [[term()], new Set()];
    while (tokens[0] === '&&' || tokens[0] === '||') {
      operators.add(tokens.shift());
      terms.push(term());
    }
    expect(operators.size).toBeLessThan(2);
    const method = operators.has('||') ? 'some' : 'every';
    return (port, othersHold) => terms[method]((each) => each(port, othersHold));
  };
  const whole = expression();
  expect(tokens).toEqual([]);
  return whole;
}

test("the match admits exactly the group's ports, and none from another source", () => {
  const fields = { protocol: 'tcp', port_group_id: ID, remote_ip_prefix: '192.0.2.0/24' };
  fc.assert(
    fc.property(portRanges, (ranges) => {
      const acl = compile(fields, ranges);
      expect(acl === undefined).toBe(ranges.length === 0);
      if (!acl) return;

      const admits = parseMatch(acl.match);
      const listed = new Uint8Array(65536);
      for (const { min, max } of ranges) listed.fill(1, min, max + 1);
      const isWrong = (isListed, port) => admits(port, true) !== !!isListed || admits(port, false);
      expect(listed.findIndex(isWrong)).toBe(-1);
    }),
  );
}, 60_000);

test('prints singles as a set and ranges as comparisons, merged', () => {
  const ports = portSet(
    [
      [443, 443],
      [550, 600],
      [80, 80],
      [500, 560],
    ].map(([min, max]) => ({ min, max })),
  );
  expect(portExpression('tcp', ports)).toBe(
    '(tcp.dst == {80, 443} || (tcp.dst >= 500 && tcp.dst <= 600))',
  );
});

test.each([
  [{}, 'ip4'],
  [{ remote_ip_prefix: '10.0.0.5/8' }, 'ip4 && ip4.src == 10.0.0.0/8'],
  [{ remote_group_id: ID, ethertype: 'IPv6' }, `ip6 && ip6.src == $sg_${NAME}_ip6`],
  [{ remote_address_group_id: ID }, `ip4 && ip4.src == $ag_${NAME}_ip4`],
  [{ protocol: '17', port_range_min: 53, port_range_max: 53 }, 'ip4 && udp && udp.dst == 53'],
  [
    { protocol: 'icmp', port_range_min: 0, port_range_max: 0 },
    'ip4 && icmp4 && icmp4.type == 0 && icmp4.code == 0',
  ],
  [{ protocol: 'vrrp' }, 'ip4 && ip.proto == 112'],
  [{ protocol: '0' }, 'ip4 && ip.proto == 0'],
])('compiles %j', (fields, match) => {
  expect(compile(fields)?.match).toBe(`outport == @pg_${NAME} && ${match}`);
});

test('an egress rule of a stateless group', () => {
  expect(compile({ direction: 'egress', remote_ip_prefix: '192.0.2.1/32' }, [], false)).toEqual({
    direction: 'from-lport',
    priority: 1002,
    match: `inport == @pg_${NAME} && ip4 && ip4.dst == 192.0.2.1/32`,
    action: 'allow-stateless',
  });
});

test.each([
  { protocol: 'dccp', port_range_min: 80, port_range_max: 80 },
  { protocol: 'nonsense' },
  { protocol: 'tcp', port_range_min: 80 },
  { remote_ip_prefix: '10.0.0.0/8 || 1' },
  { remote_group_id: 'x || 1' },
])('a stored rule that is damaged throws rather than widens: %j', (fields) => {
  expect(() => compile(fields)).toThrow(RangeError);
});
