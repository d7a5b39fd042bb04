import { expect, test } from 'vitest';

import { outcome, range } from '../support/client';
import { ANY, allowAll, drop, office, TRACKING, useOffice } from './foresight';
import { kindsOf, NEAR, notesOf, type OwnersAcl, VM } from './office';
import { ADOPTIONS, RELEASE } from './support';

// What opens besides connections to a pinned address, held against real frames.

useOffice();

const hex = (...parts: string[]) => Buffer.from(parts.join('').replace(/[: ]/g, ''), 'hex');
const PEER_MAC = '52:54:00:00:00:03';
const UDP = '3039 14e9 0010 0000 70726f6265212121';
/** From 10.7.0.13 to 10.7.0.255. */
const BROADCAST = hex(
  `ffffffffffff ${PEER_MAC} 0800 4500 0024 0000 0000 4011 65b0 0a07000d 0a0700ff`,
  UDP,
);
/** From fe80::3 to ff02::1. */
const MULTICAST = hex(
  `333300000001 ${PEER_MAC} 86dd 60000000 0010 1140`,
  `fe80${'0'.repeat(27)}3 ff02${'0'.repeat(27)}1`,
  UDP.replace('0000', '570d'),
);
const NOT_IP = hex(VM.mac, PEER_MAC, '88b5', UDP);

async function arrives(frame: Buffer): Promise<boolean> {
  await office.nbctl('--wait=hv sync');
  const [from, to] = await Promise.all([office.peer.openWire(), office.vm.openWire()]);
  try {
    const stop = await from.repeat([frame]);
    await new Promise((resolve) => setTimeout(resolve, 700));
    await stop();
    return (await to.count(frame)) > 0;
  } finally {
    await Promise.all([from.close(), to.close()]);
  }
}

async function expectConfirmedOpening(group: string, frame: Buffer) {
  const body = office.request(group);
  expect(await arrives(frame)).toBe(false);
  const { impact } = await office.adopt(body);
  expect(await arrives(frame)).toBe(true);
  expect(kindsOf(impact)).toContain('unknown_effect');
  return impact;
}

const previewOf = (group: string) => office.preview('POST', ADOPTIONS, office.request(group));
const dropByDefault = () => office.nbctl('--wait=hv set NB_Global . options:default_acl_drop=true');
/** The owner admits all that is sent, and only this of what arrives. */
function admitting(match: string): OwnersAcl[] {
  const allow = { priority: 5, match: '1', action: 'allow-related' };
  return [
    { ...allow, match },
    { ...allow, direction: 'from-lport' },
    { ...allow, direction: 'from-lport', priority: 6, isAfterBalancing: true },
  ];
}

test("a drop of the subnet's broadcasts is not overruled in silence", async () => {
  await office.setAcls([TRACKING, drop('ip4.dst == 10.7.0.255')]);
  const impact = await expectConfirmedOpening(allowAll, BROADCAST);
  expect(notesOf(impact).join()).toMatch(/May open .* \(IPv4\)/);
});

test("a drop of a neighbour's address, or outside the stated subnet, asks nothing", async () => {
  await office.lab.nbctl('lsp-set-addresses', 'peer', `${PEER_MAC} ${NEAR} 10.7.0.15`);
  await office.setAcls([TRACKING, drop('ip4.dst == 10.7.0.15')]);
  expect(kindsOf(await previewOf(allowAll))).toEqual([]);
  await office.lab.nbctl('lsp-set-addresses', 'peer', `${PEER_MAC} ${NEAR}`);

  await office.nbctl('set Logical_Switch office other_config:subnet=10.7.0.0/24');
  await office.setAcls([TRACKING, drop('ip4.dst == 10.7.1.0/24')]);
  expect(kindsOf(await previewOf(allowAll))).toEqual([]);
  await office.nbctl('remove Logical_Switch office other_config subnet');
});

test('IPv6 multicast reaches a guest that is pinned to IPv4 alone', async () => {
  await office.setAcls([TRACKING, drop('ip6')]);
  expect(kindsOf(await previewOf(allowAll)), 'it admits only IPv4').toEqual([]);
  const both = await office.groupOf(ANY, { ...ANY, ethertype: 'IPv6' });
  const impact = await expectConfirmedOpening(both, MULTICAST);
  expect(notesOf(impact).join()).toMatch(/May open .* \(IPv6\)/);
});

test('frames that are not IP get past default_acl_drop', async () => {
  await dropByDefault();
  await office.setAcls(admitting('1'));
  expect(kindsOf(await previewOf(allowAll)), 'they pass already').toEqual([]);
  await office.setAcls(admitting('ip'));
  const { warnings } = await expectConfirmedOpening(allowAll, NOT_IP);
  expect(warnings).toEqual([{ kind: 'unknown_effect', message: expect.stringMatching(/not IP/) }]);
});

test('releasing the last port under default_acl_drop says that its neighbours open', async () => {
  const { id } = await office.adopt(office.request(allowAll));
  const body = { interface_ids: [id] };
  const note = expect.stringMatching(/every other port there opens/);
  const notes = async () => notesOf(await office.preview('POST', RELEASE, body));
  expect(await notes()).not.toContainEqual(note);
  await dropByDefault();
  await office.setAcls([TRACKING]);
  expect(await notes(), "the owner's ACL stays").not.toContainEqual(note);
  await office.setAcls([]);
  expect(await office.passing(), 'the peer is cut off').toEqual([]);
  const impact = await office.release(id);
  expect(await office.passing()).toHaveLength(12);
  expect(notesOf(impact)).toContainEqual(note);
});

test('our DHCP rules overrule a drop with a note, and ask where it is aimed at servers', async () => {
  const web = await office.groupOf(range(80));
  const note = expect.stringMatching(/DHCP requests and any server's replies pass/);
  await office.setAcls([TRACKING, drop('udp.dst == 53')]);
  expect(notesOf(await previewOf(web))).not.toContainEqual(note);

  await office.setAcls([TRACKING, drop('outport == "vm" && ip && ip4.src == $far')]);
  const incidental = await previewOf(await office.groupOf());
  expect(notesOf(incidental)).toContainEqual(note);
  expect(kindsOf(incidental)).toEqual([]);

  await office.setAcls([TRACKING, drop('udp.src == 67 && ip4.src != 10.7.0.254', 2000)]);
  const aimed = await previewOf(web);
  expect(notesOf(aimed)).toContainEqual(note);
  expect(aimed.warnings).toEqual([
    { kind: 'unknown_effect', message: expect.stringMatching(/DHCP replies from any server/) },
  ]);
  expect(outcome(await office.admin.call('POST', ADOPTIONS, office.request(web)))).toBe(
    '409 ConfirmationRequired',
  );
});
