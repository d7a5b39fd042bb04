import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';

import { beforeAll, expect, test } from 'vitest';

import { openHost } from '@/lib/agent';

import { spawnCli } from '../support/cli';
import { range } from '../support/client';
import {
  agentOf,
  BRIDGE,
  eventually,
  type OvsWorld,
  startAgent,
  startOvsWorld,
} from '../support/hosts';
import { portsReached } from '../support/packets';
import { makeSmallDisk, type SmallDisk } from '../support/small-disk';
import { type Host, reaches } from '../support/world';
import { manifest } from '../flows/support';

let world: OvsWorld;
let disk: SmallDisk;
let [web, client]: Host[] = [];
let groupId: string;

const reached = () => portsReached(client.guest, web.v4, [22, 80, 443]);
const report = async () => (await agentOf(world.server.admin, world.host.name)).report;
const at = (ip_address: string) => ({ fixed_ips: [{ ip_address }], security_groups: [groupId] });
const restore = () =>
  spawnCli(['agent', '--local', '--once', '--state', disk.dir], { OVS_RUNDIR: world.lab.dir })
    .exited;

async function startOnDisk() {
  const { lab, server, host } = world;
  world.agent = await startAgent(lab, server.url, host.token, { stateDir: disk.dir });
}

/** The switch loses its flows, and its run folder what the agent kept there. */
async function reboot() {
  const { lab } = world;
  await world.agent.stop();
  for (const file of await readdir(lab.dir)) {
    if (/^portcullis-.*\.json$/.test(file)) await rm(path.join(lab.dir, file));
  }
  await lab.restartSwitch();
  await lab.vsctl('set', 'Bridge', BRIDGE, `other_config:boot=${crypto.randomUUID()}`);
}

async function openAndSaved(port: number) {
  await disk.free();
  const rule = await world.member.addRule(groupId, range(port));
  await reaches('enforced', world.member, 'security_group', groupId);
  await eventually(async () => expect(await report()).not.toHaveProperty('diskProblem'));
  return rule;
}

async function close(rule: { id: string }) {
  await world.member.delete('security_group_rule', rule.id);
  await reaches('enforced', world.member, 'security_group', groupId);
}

beforeAll(async () => {
  [world, disk] = await Promise.all([startOvsWorld(), makeSmallDisk(1)]);
  groupId = (await world.member.create('security_group')).id;
  await world.member.addRule(groupId, range(80));
  await world.agent.stop();
  await world.lab.vsctl('remove', 'Bridge', BRIDGE, 'external_ids', 'portcullis-state');
  return async () => {
    await world.stop();
    await disk.remove();
  };
});

test('an agent whose disk is full from its first start guards new VMs, and says what is wrong', async () => {
  await disk.fill();
  await startOnDisk();
  [web, client] = await Promise.all(['10.0.9.10', '10.0.9.20'].map((ip) => world.addHost(at(ip))));
  expect(await reached()).toEqual([80]);
  expect((await report()).diskProblem).toContain('the disk is full');
  const doctor = spawnCli(['doctor'], { DATABASE_URL: world.server.runtime.settings.databaseUrl });
  expect(await doctor.exited).toEqual({
    code: 1,
    output: expect.stringContaining('the disk is full'),
  });
});

test('it saves by itself once there is room', async () => {
  await disk.free();
  await eventually(async () => expect(await report()).not.toHaveProperty('diskProblem'));
  expect(await readFile(path.join(disk.dir, 'state.json'), 'utf8')).toContain(web.id);
  await eventually(async () => expect(await readdir(disk.dir)).toContain('enrolment.json'));
});

test('deletions arrive, and neither a local command nor the next agent undoes them', async () => {
  const rule = await openAndSaved(22);
  const doomed = await world.addHost(at('10.0.9.30'));
  await disk.fill();
  await close(rule);
  await world.member.delete('port', doomed.id);
  await eventually(async () => expect((await report()).shutTaps).toHaveLength(1));
  const check = async () => {
    expect(await reached()).toEqual([80]);
    expect(await portsReached(doomed.guest, web.v4, [80])).toEqual([]);
  };
  await check();

  await world.agent.stop();
  expect(await restore()).toEqual({ code: 0, output: expect.stringContaining('the disk is full') });
  await check();
  await startOnDisk();
  await check();
});

test('a local change that cannot be saved is refused whole', async () => {
  const host = openHost({ stateDir: disk.dir, runDir: world.lab.dir });
  const pin = {
    tap: 'tap-own',
    bridge: BRIDGE,
    allowedMac: '52:54:00:00:00:01',
    allowedIps: ['10.0.9.9'],
  };
  await expect(host.apply([manifest('own', pin)])).rejects.toThrow(
    /Nothing was changed.*disk is full/,
  );
  expect((await host.compare()).status.objects.map(({ name }) => name)).not.toContain('own');
  await host.close();
});

test.each([
  ['full', () => disk.fill()],
  ['read-only', () => disk.setReadOnly(true)],
])(
  'after a boot with the disk %s, the older and more open state does not come back',
  async (_, spoil) => {
    const rule = await openAndSaved(22);
    expect(await reached()).toEqual([22, 80]);
    await spoil();
    await close(rule);

    await reboot();
    expect(await restore()).toEqual({ code: 1, output: expect.stringContaining('state is older') });
    expect(await reached()).toEqual([]);

    await startOnDisk();
    await eventually(async () => expect(await reached()).toEqual([80]));
    await disk.setReadOnly(false);
  },
);

test('after a boot with nothing unsaved, a full disk stops no guard', async () => {
  await openAndSaved(443);
  await disk.fill();
  await reboot();
  expect((await restore()).code).toBe(0);
  expect(await reached()).toEqual([80, 443]);
});
