import { expect, test } from 'vitest';

import { effectsBetween } from '@/lib/policy/impact/effects';
import { storedPrefix } from '@/lib/policy/prefix';

import { presentEffects } from './present-effects';

const members = Array.from({ length: 2000 }, (_, at) => `10.0.${at >> 7}.${(at & 127) * 2}`);
const addresses = new Map([['all', members.map(storedPrefix)]]);

const EVERYONE = { kind: 'group', id: 'all' };
const from = (prefix) => ({ kind: 'prefix', prefix: storedPrefix(prefix) });
const ssh = (remote) => ({
  id: '',
  groupId: '',
  direction: 'ingress',
  family: 4,
  protocol: 6,
  selector: { kind: 'ports', ports: [{ min: 22, max: 22 }] },
  remote,
});

test.each([
  [EVERYONE, [from('192.0.2.0/24')], 'group all (IPv4)'],
  [EVERYONE, [from('10.0.3.0/30')], 'group all (IPv4), except 10.0.3.0, 10.0.3.2'],
  [EVERYONE, [from('10.0.0.0/21')], 'part of group all (IPv4)'],
  [from('10.0.0.0/30'), [EVERYONE], '10.0.0.1, 10.0.0.3 in 10.0.0.0/30'],
  [{ kind: 'anywhere' }, [EVERYONE, from('192.0.2.0/24')], 'part of anywhere (IPv4)'],
])('words what opens beside a group of thousands, case %#', (added, present, source) => {
  const before = { portSecurity: true, addresses, rules: present.map(ssh) };
  const after = { ...before, rules: [...before.rules, ssh(added)] };
  const told = presentEffects(effectsBetween(before, after), new Map([['all', 'all']]), true);
  expect(told.map(({ text }) => text)).toEqual([`Opens TCP 22 from ${source}`]);
});
