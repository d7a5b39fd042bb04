import { describe, expect, test } from 'vitest';

import { type Drivers, ExtensionDriver, MechanismDriver, type Offer } from './drivers';
import type { Host, Port, Segment, BindingRequest } from './model';
import { ALL_DRIVERS, driversIn, entriesCharged } from './registry';
import { MAX_LEVELS, search } from './search';

const V = { segments: [{ type: 'vlan', physnet: 'physnet1', id: 7 }], vlanTransparent: false };
const X = { segments: [{ type: 'vxlan', physnet: null, id: 70 }], vlanTransparent: false };
const web = { portSecurity: true, groups: [{ stateful: true }] };
const sl = {
  portSecurity: true,
  groups: [{ stateful: false }],
  rules: [3, 1].map((ports) => ({ ports, remotes: 1 })),
};
const agent = { hostId: 'id', isDead: false, bridge: 'br-x' };
const T = { ...agent, physnet: 'physnet1', vlan: 100, budget: 8, usedByOthers: 0 };
const h1: Host = {
  chassis: { isDead: false, physnets: ['physnet1'] },
  sriovPhysnets: ['physnet1'],
  isVepa: true,
  rackSwitch: T,
};

function bind(given: object, changes: Partial<Host> = {}, drivers: Drivers = ALL_DRIVERS) {
  const plain = { vnicType: 'normal', profile: {}, mac: 'a', fixedIps: ['10.0.0.1'], pairs: [] };
  const port = { ...plain, portSecurity: false, groups: [], rules: [], ...given } as never as Port;
  const { bound, trace } = search(drivers, { port, host: { ...h1, ...changes } });
  const answers = trace.flatMap((step) => (step.kind === 'candidate' ? step.verdicts : []));
  return {
    levels: bound?.levels.map(({ driver }) => driver),
    vif: bound?.vif.type,
    segment: bound?.levels.at(-1)?.segment,
    entries: bound && entriesCharged(port, bound.verdicts),
    asked: answers
      .filter(({ extension }) => extension !== 'port-security')
      .flatMap((verdict) => verdict.answers.map((each) => `${each.driver} ${!each.objection}`)),
    said: JSON.stringify(trace),
  };
}

class Old extends MechanismDriver {
  readonly name: string = 'old';
  bind(_: BindingRequest, [segment]: readonly Segment[]): Offer {
    return { segment: segment!, vif: { type: 'old', details: {} } };
  }
}
class OldExtension extends ExtensionDriver {
  readonly alias = 'old-ext';
}
const after = (first: MechanismDriver): Drivers => ({
  mechanisms: [first, ...ALL_DRIVERS.mechanisms],
  extensions: [...ALL_DRIVERS.extensions, new OldExtension()],
});

const direct = { vnicType: 'direct' };
const failed = { levels: undefined };

describe('the worked cases', () => {
  test('a direct interface binds without groups, and fails with one', () => {
    const bare = { levels: ['sriovnicswitch'], vif: 'hw_veb', asked: [] };
    expect(bind({ ...direct, network: V })).toMatchObject(bare);
    const refused = { ...failed, asked: ['sriovnicswitch false'] };
    expect(bind({ ...direct, network: V, ...web })).toMatchObject(refused);
  });

  test('the lowest driver that enforces is the only one asked', () => {
    const expected = { levels: ['tor', 'ovn'], vif: 'ovs', asked: ['ovn true'], entries: 0 };
    expect(bind({ network: X, ...sl })).toMatchObject(expected);
    expect(bind({ network: X, ...web })).toMatchObject(expected);
  });

  test('the rack switch enforces stateless groups for a direct interface, and no others', () => {
    expect(bind({ ...direct, network: X, ...sl })).toMatchObject({
      levels: ['tor', 'sriovnicswitch'],
      segment: { type: 'vlan', id: 100, isDynamic: true },
      asked: ['sriovnicswitch false', 'tor true'],
      entries: 4,
    });
    const asked = ['sriovnicswitch false', 'tor false'];
    expect(bind({ ...direct, network: X, ...web })).toMatchObject({ ...failed, asked });
  });

  test('a candidate that one driver spoils gives way to the next', () => {
    expect(bind({ network: { ...X, vlanTransparent: true }, ...web })).toMatchObject({
      levels: ['ovn'],
      segment: { type: 'vxlan' },
      asked: ['ovn true', 'ovn true', 'tor false', 'ovn true', 'ovn true'],
    });
  });

  test('drivers that override nothing bind as before, and claim nothing', () => {
    const drivers = after(new Old());
    expect(bind({ network: V }, {}, drivers)).toMatchObject({ levels: ['old'], asked: [] });
    const passedOver = { levels: ['ovn'], asked: ['old false', 'ovn true'] };
    expect(bind({ network: V, ...web }, {}, drivers)).toMatchObject(passedOver);
  });
});

test.each<[string, Partial<Host>]>([
  ['two functions of one NIC', { isVepa: false }],
  ['need 9 entries', { rackSwitch: { ...T, usedByOthers: 5 } }],
  ['no free VLAN', { rackSwitch: { ...T, vlan: undefined } }],
  ['no bridge for the network', { rackSwitch: { ...T, bridge: undefined } }],
  ['agent has stopped', { rackSwitch: { ...T, isDead: true } }],
  ['no sign of life', { chassis: { isDead: true, physnets: [] } }],
  ['no SR-IOV NIC', { sriovPhysnets: ['other'] }],
])('a direct interface fails, and the trace says "%s"', (words, host) => {
  const said = expect.stringContaining(words);
  expect(bind({ ...direct, network: X, ...sl }, host)).toMatchObject({ ...failed, said });
});

test('a budget may be met exactly', () => {
  const rackSwitch = { ...T, usedByOthers: 4 };
  expect(bind({ ...direct, network: X, ...sl }, { rackSwitch }).entries).toBe(4);
});

test('the rack switch does not stand in for a bridge that cannot pin', () => {
  const port = { network: X, portSecurity: true, pairs: [{ mac: 'b', ip: '10.0.0.9' }] };
  expect(bind(port, { chassis: undefined, agent })).toMatchObject(failed);
});

test('the order decides between drivers, and switchdev steers a direct interface', () => {
  const first = (...order: string[]) => bind({ network: V }, { agent }, driversIn(order)).levels;
  expect(first('ovn', 'openvswitch')).toEqual(['ovn']);
  expect(first('openvswitch', 'ovn')).toEqual(['openvswitch']);
  const profile = { capabilities: ['switchdev'] };
  expect(bind({ ...direct, profile, network: V, ...web }).levels).toEqual(['ovn']);
});

test.each(['bind', 'validateExtension'])('a driver whose %s throws has said no', (method) => {
  const broken = Object.assign(new Old(), { [method]: () => JSON.parse('') });
  expect(bind({ network: V, ...web }, {}, after(broken)).levels).toEqual(['ovn']);
});

test.each([
  ['the same segment', 0, 1],
  ['ever new segments', 1, MAX_LEVELS],
])('a driver that hands down %s does not loop', (_, step, expected) => {
  let asked = 0;
  const looping = Object.assign(new Old(), {
    bind(_subject: BindingRequest, [segment]: Segment[]) {
      asked++;
      return { segment, handsDown: [{ ...segment, id: segment!.id! + step }] };
    },
  });
  expect(bind({ network: V }, {}, { mechanisms: [looping], extensions: [] })).toMatchObject(failed);
  expect(asked).toBe(expected);
});

describe.each([
  ['macvtap', 'hw_veb'],
  ['direct-physical', 'hostdev_physical'],
])('a %s interface', (vnicType, vif) => {
  test('binds only to the NIC, and only where nothing is asked of it', () => {
    expect(bind({ vnicType, network: V }, { agent })).toMatchObject({
      levels: ['sriovnicswitch'],
      vif,
    });
    expect(bind({ vnicType, network: V, portSecurity: true }, { agent })).toMatchObject(failed);
    expect(bind({ vnicType, network: X }, { rackSwitch: undefined })).toMatchObject(failed);
  });

  test('is not steered to a software switch by switchdev', () => {
    const profile = { capabilities: ['switchdev'] };
    expect(bind({ vnicType, profile, network: V, ...web }, { agent })).toMatchObject(failed);
  });

  test('gets stateless groups from a rack switch that sees all its frames', () => {
    const port = { vnicType, network: X, ...sl };
    expect(bind(port)).toMatchObject({ levels: ['tor', 'sriovnicswitch'], vif, entries: 4 });
    expect(bind(port, { isVepa: false })).toMatchObject(failed);
    expect(bind({ ...port, ...web })).toMatchObject(failed);
  });
});

test.each<Partial<Host>>([{ sriovPhysnets: [] }, { chassis: undefined }])(
  'a whole NIC binds on a host with %o, and a function of one does not',
  (host) => {
    expect(bind({ vnicType: 'direct-physical', network: V }, host).vif).toBe('hostdev_physical');
    expect(bind({ vnicType: 'macvtap', network: V }, host)).toMatchObject(failed);
  },
);
