import { copyFile } from 'node:fs/promises';

import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';

import { readTls } from '@/lib/backends/ovn/enforcement';
import { makeCertificates, type TlsFiles } from '@/lib/lab';
import { OvsdbClient, type OvsdbError } from '@/lib/ovsdb';

import { range } from '../support/client';
import { portsReached } from '../support/packets';
import { ovnOf } from '../support/server';
import { aclsOf, type Host, reaches, startWorld, type World } from '../support/world';

const PORTS = [22, 80];

let world: World;
let groupId: string;
let client: Host;
let target: Host;
let open: { id: string; port_range_min: number };

beforeAll(async () => {
  world = await startWorld({ logLevel: 'silent' }, { cluster: 'tls' });
  groupId = (await world.member.create('security_group')).id;
  open = await world.member.addRule(groupId, range(22));
  [client, target] = await Promise.all([
    world.addHost(),
    world.addHost({ security_groups: [groupId] }),
  ]);
});
afterAll(() => world?.stop());

const status = () => world.member.status('security_group', groupId);

/** Closes the port that is open, and opens the other. */
async function swapPorts() {
  const other = PORTS.find((port) => port !== open.port_range_min)!;
  await world.member.delete('security_group_rule', open.id);
  open = await world.member.addRule(groupId, range(other));
}

/** The packets go at the first reading of "enforced", so one that came early would show. */
async function expectEnforced() {
  await reaches('enforced', world.member, 'security_group', groupId);
  expect(await portsReached(client.guest, target.v4, PORTS)).toEqual([open.port_range_min]);
}

/** Another client of the northbound cluster, with what it says when it cannot connect. */
function watch(tls: TlsFiles | undefined = world.lab.tls) {
  const watcher = new OvsdbClient({
    remote: world.lab.northbound,
    database: 'OVN_Northbound',
    tables: { ACL: { match: 'string' } },
    tls: readTls({ ...ovnOf(world.lab), tls }),
  });
  const failures: OvsdbError[] = [];
  watcher.on('connect-failed', (reason) => failures.push(reason)).start();
  onTestFinished(() => watcher.close());
  return { watcher, said: () => failures.map(({ message }) => message).join('\n') };
}

test('changes land while the leaders of both databases are killed, and hand over', async () => {
  expect(world.lab.northbound).toMatch(/^ssl:\S+,ssl:\S+,ssl:\S+$/);
  const clusters = [world.lab.cluster('nb'), world.lab.cluster('sb')];
  const leaders = await Promise.all(clusters.map((cluster) => cluster.leader()));
  await Promise.all(leaders.map((leader) => leader.stop()));
  await swapPorts();
  await expectEnforced();

  await Promise.all(leaders.map((leader) => leader.start()));
  await Promise.all([swapPorts(), ...clusters.map((cluster) => cluster.transferLeadership())]);
  await expectEnforced();
});

test("Explain's trace finds the southbound leader", async () => {
  const cluster = world.lab.cluster('sb');
  // The first member is the one that ovn-trace would settle for, if it did not look further.
  if ((await cluster.leader()) === cluster.members[0]) await cluster.transferLeadership();
  const traced = async (port: number) => {
    const packet = { direction: 'ingress', protocol: 'tcp', remote_ip: client.v4, port };
    const body = { ...packet, port_id: target.id, trace: true };
    return (await world.member.ok('POST', '/api/v1/explain', body)).checks[0].switch?.verdict;
  };
  await expect
    .poll(() => Promise.all(PORTS.map(traced)))
    .toEqual(PORTS.map((port) => (port === open.port_range_min ? 'allow' : 'drop')));
});

test('a leader left in the minority confirms nothing, and the change lands with the quorum', async () => {
  const followers = await world.lab.cluster('nb').followers();
  await Promise.all(followers.map((follower) => follower.stop()));
  const wasOpen = open.port_range_min;
  await swapPorts();
  const seen = new Set<string>();
  await expect
    .poll(async () => {
      const { state, reason } = await status();
      seen.add(state);
      return reason;
    })
    .toContain('cannot be reached');
  expect([...seen]).toEqual(['pending']);
  expect(await portsReached(client.guest, target.v4, PORTS)).toEqual([wasOpen]);

  await Promise.all(followers.map((follower) => follower.start()));
  await expectEnforced();
});

test('a leader that is cut off from the others is left for theirs', async () => {
  const leader = await world.lab.cluster('nb').leader();
  await leader.isolate();
  await swapPorts();
  await expectEnforced();
  await leader.rejoin();
});

test('a certificate from another authority is refused, with the side that is at fault', async () => {
  const { client: strange } = await makeCertificates(`${world.lab.dir}/strange`);
  const ours = world.lab.tls!;
  const doubter = watch({ ...ours, caFile: strange.caFile });
  const stranger = watch({ ...strange, caFile: ours.caFile });
  await expect.poll(doubter.said).toContain('does not pass the check against our CA certificate');
  await expect.poll(stranger.said).toContain('it does not accept our certificate');
  for (const { watcher } of [doubter, stranger]) expect(watcher.table('ACL').size).toBe(0);
});

test('a leader whose log is older than one seen before is not believed', async () => {
  const { lab, member } = world;
  const files = lab.cluster('nb').members.map((each) => each.file('db'));
  await lab.pauseDaemon('nb');
  await Promise.all(files.map((file) => copyFile(file, `${file}.old`)));
  await lab.resumeDaemon('nb');

  const { watcher, said } = watch();
  // Far enough that elections and ovn-northd do not make up the difference.
  for (let step = 0; step < 20; step++) {
    // The pause can set off an election, and ovn-nbctl gives up while there is no leader.
    await vi.waitFor(() => lab.nbctl('set', 'NB_Global', '.', `name=n${step}`), 30_000);
  }
  await swapPorts();
  await expectEnforced();
  await expect.poll(() => watcher.ready).toBe(true);

  await lab.stopDaemon('nb');
  await Promise.all(files.map((file) => copyFile(`${file}.old`, file)));
  await lab.startDaemon('nb');
  await expect.poll(said).toContain('has an older OVN_Northbound than was seen before');
  expect(await status()).toMatchObject({ state: 'pending' });
  expect(await aclsOf(lab, open.id)).toEqual([]);

  // A cluster that is made anew is another matter: it is filled.
  await lab.wipeNorthbound();
  await reaches('enforced', member, 'security_group', groupId);
  expect(await aclsOf(lab, open.id)).toHaveLength(1);
});
