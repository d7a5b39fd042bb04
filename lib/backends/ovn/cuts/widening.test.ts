import { expect, test } from 'vitest';

import { compileMatch } from '@/lib/compile/ovn/match';

import { aclTraffic } from './acl-traffic';
import { onlyWidens } from './widening';

const HEAD = 'outport == @pg && ip4';
const FROM_A = `${HEAD} && ip4.src == $ag_a_ip4 && tcp`;
const RANGE = '(tcp.dst >= 500 && tcp.dst <= 600)';

const acl = (match, action = 'allow-related') => ({ direction: 'to-lport', action, match });

// Shared, as among the groups of one write, so that no answer is taken for another question's.
const answers = new Map();

function widens(before, after) {
  const tables = {
    Port_Group: new Map([['group', { acls: new Set(before.map((_, at) => `old ${at}`)) }]]),
    ACL: new Map(before.map((each, at) => [`old ${at}`, each])),
  };
  const rows = new Map(after.map((columns, at) => [`new ${at}`, { table: 'ACL', columns }]));
  const desired = { rows, elementsOf: () => rows };
  return onlyWidens('group', { table: (name) => tables[name] }, desired, rows, answers);
}

test('ACLs that are merged, or gain a port, take nothing away', () => {
  const apart = [80, 443].map((port) => acl(`${FROM_A} && tcp.dst == ${port}`));
  const merged = acl(`${FROM_A} && (tcp.dst == {80, 443})`);
  expect(widens(apart, [merged])).toBe(true);
  expect(widens([merged], [acl(`${FROM_A} && (tcp.dst == {80, 443} || ${RANGE})`)])).toBe(true);
});

test.each([
  ['loses a port', acl(`${FROM_A} && tcp.dst == 80`)],
  ['names another set', acl(`${FROM_A.replace('_a_', '_b_')} && (tcp.dst == {80, 443})`)],
  ['names a prefix', acl(`${HEAD} && ip4.src == 10.0.0.0/8 && tcp && (tcp.dst == {80, 443})`)],
  ['turns stateless', acl(`${FROM_A} && (tcp.dst == {80, 443})`, 'allow-stateless')],
])('an ACL that %s may', (_, after) => {
  expect(widens([acl(`${FROM_A} && (tcp.dst == {80, 443})`)], [after])).toBe(false);
});

test.each([
  `${FROM_A} && (tcp.dst == {80, 443} || ${RANGE})`,
  `${HEAD} && udp && (udp.dst == {53, 123})`,
  `${HEAD} && udp && (tcp.dst == {53, 123})`,
  `${FROM_A} && (tcp.dst != {80, 443})`,
  `${FROM_A} && (tcp.dst == {0, 80})`,
  `${HEAD} && tcp.src == 1 && tcp && (tcp.dst == {80, 443})`,
  `${HEAD} // && tcp && (tcp.dst == {80, 443})`,
])('the short way to read ports gives what the parser does: %s', (match) => {
  const addressSet = () => ['10.0.0.1', '10.0.2.0/24'];
  const parsed = compileMatch(match, { direction: 'ingress', addressSet });
  expect(aclTraffic(acl(match), addressSet)).toEqual(parsed({ name: '', isIn: () => true }));
});
