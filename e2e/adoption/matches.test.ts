import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';

import { compileMatch } from '@/lib/compile/ovn/match';
import { type Lab, startLab } from '@/lib/lab';
import { storedPrefix } from '@/lib/policy/prefix';
import { icmpOf } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';
import { addressSet } from '@/lib/policy/sets/address-set';
import { holdsPacket } from '@/lib/policy/sets/traffic-set';

import { flowOf, openControlSocket } from '../differential/ofproto-trace';
import {
  ADDRESS_SETS,
  anyMatch,
  DOUBTFUL_TERMS,
  EXACT_TERMS,
  mirrored,
  OWN_ADDRESSES,
  PORT_GROUPS,
} from '../support/random-matches';

// Each match becomes a drop ACL, and the flows that ovn-controller makes of it judge the packets.

const PORTS = {
  vm: { mac: '52:54:00:00:00:01', ofport: 101 },
  peer: { mac: '52:54:00:00:00:02', ofport: 102 },
};
const REMOTES = '10.0.0.5 10.0.1.5 10.0.0.128 203.0.113.7 ::a00:5 fd00::5 ffff::1 3000::1';
const PACKETS = REMOTES.split(' ')
  .map(storedPrefix)
  .flatMap((remote) =>
    [
      ...[22, 80, 81, 443].map((port) => ({ protocol: 6, port })),
      ...[79, 443].map((port) => ({ protocol: 17, port })),
      { protocol: 132, port: 81 },
      { protocol: 112 },
      { protocol: icmpOf(remote.family), type: 8, code: 0 },
      { protocol: icmpOf(remote.family), type: 9, code: 2 },
    ].map((service) => ({ remote, service })),
  );

let lab: Lab;
let control: Awaited<ReturnType<typeof openControlSocket>>;

beforeAll(async () => {
  lab = await startLab();
  control = await openControlSocket(lab.dir);
  await lab.nbctl('ls-add', 'office', '--', 'ls-add', 'annex', '--', 'lsp-add', 'annex', 'far');
  for (const [name, { mac, ofport }] of Object.entries(PORTS)) {
    await lab.nbctl('lsp-add', 'office', name, '--', 'lsp-set-addresses', name, mac);
    const { device } = await lab.addGuest({ name, interfaceId: name, mac });
    await lab.vsctl('set', 'Interface', device, `ofport_request=${ofport}`);
  }
  await lab.nbctl(...'pg-add mine vm -- pg-add theirs peer -- pg-add away far'.split(' '));
  for (const [name, entries] of Object.entries(ADDRESS_SETS)) {
    await lab.nbctl(
      'create',
      'Address_Set',
      `name=${name}`,
      `addresses=${JSON.stringify(entries)}`,
    );
  }
});

afterAll(async () => {
  control?.close();
  await lab?.stop();
});

/** Gives how many packets the reader gave a verdict on. */
async function compare(match: string, direction: Direction): Promise<number> {
  const isIngress = direction === 'ingress';
  await lab.nbctl(
    ...['--wait=hv', 'acl-del', 'office', '--', 'acl-add', 'office'],
    ...[isIngress ? 'to-lport' : 'from-lport', '900', match, 'drop'],
  );
  const { surely, possibly } = compileMatch(match, {
    direction,
    addressSet: (name) => ADDRESS_SETS[name],
  })({
    name: 'vm',
    isIn: (group) => PORT_GROUPS[group],
    addresses: addressSet(Object.values(OWN_ADDRESSES).map(storedPrefix)),
  });
  const [from, to] = isIngress ? [PORTS.peer, PORTS.vm] : [PORTS.vm, PORTS.peer];
  const decided = PACKETS.filter(
    ({ remote, service }) =>
      holdsPacket(surely, remote, service) === holdsPacket(possibly, remote, service),
  );
  await Promise.all(
    decided.map(async ({ remote, service }) => {
      const own = storedPrefix(OWN_ADDRESSES[remote.family]);
      const [source, destination] = isIngress ? [remote, own] : [own, remote];
      const probe = { direction, mac: PORTS.vm.mac, source, destination, service };
      const flow = flowOf({ ...probe, sourcePort: 49152 }, PORTS.peer.mac);
      const trace = await control.call('ofproto/trace', 'br-int', `in_port=${from.ofport},${flow}`);
      const isDropped = !new RegExp(`^ +output:${to.ofport}$`, 'm').test(trace);
      expect(holdsPacket(surely, remote, service), `${match} on ${flow}`).toBe(isDropped);
    }),
  );
  return decided.length;
}

test('each term that we read selects the packets that OVN selects', async () => {
  for (const term of EXACT_TERMS) expect(await compare(term, 'ingress'), term).toBe(PACKETS.length);
});

test('a term that we cannot read, or that OVN rejects, never yields a wrong verdict', async () => {
  for (const term of DOUBTFUL_TERMS) await compare(`tcp.dst == 80 || (ip4 && ${term})`, 'ingress');
});

test('random matches agree with OVN, in both directions', async () => {
  const terms = fc.oneof(
    { arbitrary: fc.constantFrom(...EXACT_TERMS), weight: 9 },
    fc.constantFrom(...DOUBTFUL_TERMS),
  );
  const matches = fc.sample(fc.noBias(anyMatch(terms)), 50);
  let decided = 0;
  for (const [index, match] of matches.entries()) {
    decided += await (index % 2 ? compare(match, 'ingress') : compare(mirrored(match), 'egress'));
  }
  expect(decided).toBeGreaterThan((matches.length * PACKETS.length) / 2);
});
