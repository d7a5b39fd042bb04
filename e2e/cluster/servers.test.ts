import { setTimeout as delay } from 'node:timers/promises';

import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { connectAgent } from '../hosts/scripted-agent';
import { Caller } from '../permissions/caller';
import { type Client, range } from '../support/client';
import { enrolHost } from '../support/hosts';
import { portsReached } from '../support/packets';
import { addHost, type Host, reaches } from '../support/world';
import { type Pair, startPair } from './pair';

let pair: Pair;
let groupId: string;
let sender: Host, target: Host;

beforeAll(async () => {
  pair = await startPair();
  const { admin } = pair.leader;
  const network = await admin.createNetwork('10.0.0.0/24');
  groupId = (await admin.create('security_group')).id;
  sender = await addHost(pair.lab, admin, network.id);
  target = await addHost(pair.lab, admin, network.id, { security_groups: [groupId] });
});
afterAll(() => pair?.stop());

async function stampedEpoch() {
  const labels = await pair.lab.nbctl('get', 'NB_Global', '.', 'external_ids');
  return Number(/epoch"="(\d+)\//.exec(labels)![1]);
}

async function expectOpen(admin: Client, port: number, closed: number) {
  await reaches('enforced', admin, 'interface', target.id);
  expect(await portsReached(sender.guest, target.v4, [port, closed])).toEqual([port]);
}

/** The stream that keeps a page up to date, past its opening event. */
async function openEvents(url: string, headers: Record<string, string>) {
  const response = await fetch(`${url}/api/v1/events`, { headers });
  expect(response.status).toBe(200);
  const stream = { events: -1, hasEnded: false };
  const stop = new AbortController();
  const counter = new WritableStream({
    write: () => void stream.events++,
    close: () => void (stream.hasEnded = true),
  });
  response.body!.pipeTo(counter, stop).catch(() => {});
  onTestFinished(() => stop.abort());
  await expect.poll(() => stream.events).toBeGreaterThanOrEqual(0);
  return stream;
}

test('a change at either server is written by the one, and announced by the other', async () => {
  const epoch = await stampedEpoch();
  const { leader, standby } = pair;
  for (const [writer, watcher, port] of [
    [standby.admin, leader.admin, 80],
    [leader.admin, standby.admin, 81],
  ] as const) {
    const stream = await openEvents(watcher.url, { 'x-auth-token': watcher.token! });
    const seen = stream.events;
    await writer.addRule(groupId, range(port));
    // Sooner than the stream's own pulse.
    await expect.poll(() => stream.events, { timeout: 5000 }).toBeGreaterThan(seen);
    await expectOpen(watcher, port, 22);
  }
  expect(await stampedEpoch()).toBe(epoch);
});

test('a token and a session that are ended at one server are refused by the other', async () => {
  const [here, there] = [pair.leader.admin, pair.standby.admin];
  const member = await here.addAccount();
  const browser = new Caller('member', member);
  const credentials: Record<string, string>[] = [
    { 'x-auth-token': member.token! },
    { cookie: await browser.session() },
  ];
  const streams = await Promise.all(credentials.map((each) => openEvents(there.url, each)));

  await member.call('DELETE', '/v3/auth/tokens', undefined, { 'x-subject-token': member.token });
  await browser.action('signOutAction', []);
  for (const headers of credentials) {
    expect((await fetch(`${there.url}/api/v1/events`, { headers })).status).toBe(401);
  }
  await here.create('address_group', { project_id: member.projectId });
  await expect.poll(() => streams.map(({ hasEnded }) => hasEnded)).toEqual([true, true]);
});

test("an agent gets the other server's changes, until its token is revoked there", async () => {
  const [here, there] = [pair.leader.admin, pair.standby.admin];
  const network = await here.createNetwork('10.1.0.0/24');
  const { name, token } = await enrolHost(here, 'compute-1', { 'br-vms': network.id });
  const agent = await connectAgent(there.url, token);

  const port = await here.create('port', { network_id: network.id, 'binding:host_id': name });
  expect(await agent.news()).toMatchObject({ objects: [{ id: port.id }] });
  await agent.confirm();
  await reaches('enforced', here, 'interface', port.id);

  await here.ok('DELETE', `/api/v1/hosts/${name}/token`);
  expect(await agent.news()).toMatchObject({
    type: 'end',
    reason: expect.stringMatching(/revoked/),
  });
  await expect(connectAgent(there.url, token)).rejects.toThrow(/revoked/);
});

test.each([
  ['killed', 1000],
  ['frozen', 2000],
  ['cut off', 3000],
] as const)('the other takes over from a leader that is %s in mid-write', async (how, port) => {
  const epoch = await stampedEpoch();
  const { unfinished, bringBack } = await pair.loseLeader(how, groupId, port);
  await pair.leader.admin.addRule(groupId, range(port + 1));
  await expectOpen(pair.leader.admin, port + 1, port);
  const successor = await stampedEpoch();
  expect(successor).toBeGreaterThan(epoch);

  // The old leader serves again, without its unfinished write and without the lead.
  await bringBack();
  expect(await unfinished).toMatch(how === 'killed' ? /fetch failed/ : /gave 503/);
  const { admin } = pair.standby;
  await expect.poll(() => admin.addRule(groupId, range(port + 2))).toBeDefined();
  await expectOpen(admin, port + 2, port);
  expect(await stampedEpoch()).toBe(successor);
});

test('a server that is cut off from PostgreSQL still stops when told to', async () => {
  const { cable, process } = pair.leader;
  cable.silence();
  // By now its lock session waits for an answer.
  await delay(1000);
  expect(await process.stop()).toMatchObject({ code: 0 });
});
