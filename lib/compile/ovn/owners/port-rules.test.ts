import { expect, test } from 'vitest';

import { ALL_TRAFFIC } from '@/lib/policy/filter';
import { storedPrefix } from '@/lib/policy/prefix';

import { readMatch } from '../match';
import {
  dhcpDrops,
  type Filtering,
  mayDropReplies,
  mayOpenOtherFrames,
  type OwnersAcl,
  type OwnersSwitch,
  rulesOfPort,
  trafficChange,
} from '.';

const MAC = '52:54:00:00:00:01';
const PIN = ['10.0.0.1', 'fd00::1'].map((each) => ({ mac: MAC, prefix: storedPrefix(each) }));

const drop = (match: string, more?: Partial<OwnersAcl>): OwnersAcl => ({
  id: 'acl',
  direction: 'ingress',
  isAfterBalancing: false,
  tier: 0,
  priority: 900,
  action: 'drop',
  match,
  ...more,
});
const allow = (match: string, more?: Partial<OwnersAcl>) =>
  drop(match, { action: 'allow', priority: 5, ...more });
const switchWith = (...acls: OwnersAcl[]): OwnersSwitch => ({
  acls,
  addressSets: new Map(),
  portGroups: new Map(),
  dropsByDefault: false,
});
const traffic = (match: string) =>
  readMatch(match, { direction: 'ingress', addressSet: () => [] }, { name: '', isIn: () => false });

function change(acls: OwnersAcl[], before: Filtering = 'owner', after: Filtering = ALL_TRAFFIC) {
  const around = { switch: switchWith(...acls), portName: 'vm', portSecurity: [] };
  const found = trafficChange(rulesOfPort(around, PIN), acls[0]!.direction, { before, after });
  return Object.fromEntries(Object.entries(found).filter(([, each]) => each.length > 0));
}

test.for([
  ['ip4.mcast && udp', 'ip4 && udp'],
  ['ip6.mcast && udp', 'ip6 && udp'],
  ['ip4.dst == 224.0.0.251 && udp.dst == 5353', 'ip4 && udp.dst == 5353'],
  ['ip4.dst == 255.255.255.255 && (tcp || udp)', 'ip4 && udp'],
  ['ip4.dst == 10.0.0.255 && udp', 'ip4 && udp'],
  ['ip4.dst == 10.0.255.255 && udp', 'ip4 && udp'],
  ['ip6.dst == fe80::/10 && tcp.dst == 22', 'ip6 && tcp.dst == 22'],
] as const)('a drop of %s is overruled, though it meets no pinned address', ([match, opened]) => {
  expect(change([drop(match)])).toEqual({ mayOpen: traffic(opened) });
  expect(change([drop(match, { priority: 2000 })])).toEqual({});
});

test('a guest sends from its link-local address, and never from a group address', () => {
  const sent = (match: string) => change([drop(match, { direction: 'egress' })]);
  expect(sent('ip6.src != fd00::1')).toEqual({ mayOpen: traffic('ip6') });
  expect(sent('ip4.src != 10.0.0.1')).toEqual({});
});

test('a drop above ours that tests connection state may miss what a stateless group admits', () => {
  const above = (match: string) => [drop(match, { direction: 'egress', priority: 2000 })];
  const ssh = traffic('tcp.dst == 22');
  expect(change(above('ct.new && tcp.dst == 22')).mayOpen).toEqual(ssh);
  expect(change(above('ct.new && tcp.dst == 22'), 'monitored').mayOpen).toEqual(ssh);
  expect(change(above('ct.new && tcp.dst == 22'), 'owner', []).mayOpen).toBeUndefined();
  expect(change(above('ct.new'), 'owner', 'monitored')).toEqual({});
  expect(change(above('ct.inv'))).toEqual({});
});

test('what a later rule admits under such a drop may open, whether or not it is stateless', () => {
  const acls = [drop('ct.new && tcp.dst == 22', { direction: 'egress', priority: 2000 })];
  expect(change(acls, [], ALL_TRAFFIC).mayOpen).toEqual(traffic('tcp.dst == 22'));
});

test.for<[OwnersAcl[], boolean]>([
  [[allow('ip')], true],
  [[allow('ip || arp')], true],
  [[allow('tcp.dst != 22 || eth.type == 0x88b5')], true],
  [[allow('outport == "peer"')], true],
  [[allow('1', { tier: 1 }), drop('arp', { tier: 1 })], true],
  [[allow('1')], false],
  [[allow('outport == "vm"'), drop('ip && ct.new')], false],
  [[allow('ip'), drop('1', { priority: 1 })], false],
  [[allow('arp'), drop('outport == "vm"', { priority: 1 })], false],
])('whether undoing default_acl_drop admits frames that are not IP: %#', ([acls, expected]) => {
  const sent = [false, true].map((isAfterBalancing) =>
    allow('1', { direction: 'egress', isAfterBalancing }),
  );
  const holder = switchWith(...acls, ...sent);
  expect(mayOpenOtherFrames({ ...holder, dropsByDefault: true }, 'vm')).toBe(expected);
  expect(mayOpenOtherFrames(holder, 'vm')).toBe(false);
});

test.for([
  ['icmp4', true],
  ['icmp6.type == 129', true],
  ['icmp4.type == 3', true],
  ['icmp4.type == 8', false],
  ['tcp.dst == 22', false],
] as const)('whether a drop of %s may meet replies', ([match, expected]) => {
  expect(mayDropReplies(switchWith(drop(match)), 'vm')).toBe(expected);
});

test.for<[OwnersAcl, string | undefined]>([
  [drop('udp.src == 67 && ip4.src != 10.0.0.254', { priority: 2000 }), 'aimed'],
  [drop('udp.dst == 546'), 'aimed'],
  [drop('ip'), 'incidental'],
  [drop('udp.dst == 67', { direction: 'egress' }), 'incidental'],
  [drop('udp.dst == 67', { direction: 'egress', isAfterBalancing: true }), undefined],
  [drop('udp.dst == 68', { priority: 32_000 }), undefined],
  [drop('outport == "peer" && udp.dst == 68'), undefined],
  [drop('udp.dst == 53'), undefined],
])('which drops our DHCP rules overrule: %#', ([acl, expected]) => {
  expect(dhcpDrops(switchWith(acl), 'vm')).toBe(expected);
});

test('ports under one long blocklist share it, and have a short key', () => {
  const bad = Array.from({ length: 2000 }, (_, at) => `100.${at >> 8}.${at & 255}.7`);
  const rulesOn = (entries: string[]) => {
    const addressSets = new Map([['bad', entries]]);
    const holder = { ...switchWith(drop('ip4.src == $bad && tcp')), addressSets };
    return (portName: string) => rulesOfPort({ switch: holder, portName, portSecurity: [] }, PIN);
  };
  const [first, second] = ['a', 'b'].map(rulesOn(bad));
  expect(first!.key.length).toBeLessThan(2000);
  expect(second!.key).toBe(first!.key);
  expect(rulesOn(bad.slice(1))('a').key).not.toBe(first!.key);
  const [one, other] = [first, second].map((each) => each!.addresses[0]!.acls.ingress[0]!.match);
  expect(one!.possibly === other!.possibly).toBe(true);
});
