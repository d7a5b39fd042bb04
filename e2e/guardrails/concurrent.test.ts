import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { times } from '@/bench/support/seed';
import { MOST_LOCKS } from '@/lib/analysis/guardrails/shared-locks';

import { importFile, sheet } from '../import/support';
import { type Client, ingress, type Json, outcome, pathOf, range } from '../support/client';
import { holdWrites } from '../support/hold-writes';
import { startTestServer, type TestServer } from '../support/server';

type Reply = Awaited<ReturnType<Client['call']>>;
type Step = [by: Client, send: () => Promise<Reply>];

const REFUSED = '409 GuardrailViolation';
const PUBLIC = '192.0.2.0/24';

let server: TestServer;
/** The guardrail binds `member`'s interfaces in `web`. The other two lend it objects. */
let member: Client, owner: Client, third: Client;
let web: Json, network: Json;

beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server?.stop());

beforeEach(async () => {
  [member, owner, third] = await Promise.all(times(3, () => server.admin.addAccount()));
  web = await member.create('security_group', { name: 'web' });
  network = await member.createNetwork('10.0.0.0/24');
  await server.admin.ok('POST', '/api/v1/guardrails', {
    ...{ name: member.projectId, project_id: member.projectId, security_group: 'web' },
    ...{ remote: 'internet', mode: 'never', services: 'ssh', action: 'refuse' },
  });
});

async function lend(by: Client, kind: string, attributes = {}): Promise<Json> {
  const object = await by.create(kind, attributes);
  await by.share(kind, object.id, member.projectId);
  return object;
}

const portIn = (groups: Json[], on = network) => ({
  network_id: on.id,
  security_groups: groups.map(({ id }) => id),
});
const creating = (by: Client, kind: string, attributes: object): Step => [
  by,
  () => by.tryCreate(kind, attributes),
];
const putting = (by: Client, kind: string, path: string, body: object): Step => [
  by,
  () => by.call('PUT', `${pathOf(kind)}/${path}`, body),
];
const addingSsh = (by: Client, { id }: Json) =>
  putting(by, 'port_group', `${id}/add_ports`, { ports: [range(22)] });
const addingPublic = (by: Client, { id }: Json) =>
  putting(by, 'address_group', `${id}/add_addresses`, { addresses: [PUBLIC] });
const ruleIn = (by: Client, { id }: Json, attributes: object) =>
  creating(by, 'security_group_rule', ingress(id, attributes));

/** The first stops just short of its commit. Each of the others then runs until it waits or ends. */
async function race(...steps: Step[]): Promise<string[]> {
  const { waiting, release } = await holdWrites(server, steps[0][0]);
  const replies: Promise<Reply>[] = [];
  let ended = 0;
  for (const [, send] of steps) {
    replies.push(send().finally(() => ended++));
    await expect.poll(async () => ended + (await waiting())).toBe(replies.length);
  }
  await release();
  return (await Promise.all(replies)).map((reply) => (reply.status < 300 ? 'ok' : outcome(reply)));
}

/** Each sets the stage for two writes that are harmless apart. */
const PAIRS: Record<string, () => Promise<Step[]>> = {
  async 'a borrowed port group, and a rule that comes to name it'() {
    const ports = await lend(owner, 'port_group', { ports: [range(80)] });
    await member.create('port', portIn([web]));
    return [addingSsh(owner, ports), ruleIn(member, web, { port_group_id: ports.id })];
  },

  async "two other projects' objects in one rule"() {
    const ports = await lend(owner, 'port_group', { ports: [range(80)] });
    const list = await lend(third, 'address_group', { addresses: ['10.1.0.0/16'] });
    await member.addRule(web.id, { port_group_id: ports.id, remote_address_group_id: list.id });
    return [addingSsh(owner, ports), addingPublic(third, list)];
  },

  async "a borrowed group's private port group, and its new member"() {
    const group = await lend(owner, 'security_group');
    const ports = await owner.create('port_group', { ports: [range(80)] });
    await owner.addRule(group.id, { port_group_id: ports.id });
    return [addingSsh(owner, ports), creating(member, 'port', portIn([web, group]))];
  },

  async "a borrowed group's new name, and a rule in its member's other group"() {
    const [group, own] = [
      await lend(owner, 'security_group'),
      await member.create('security_group'),
    ];
    await member.create('port', portIn([group, own]));
    const renaming = putting(owner, 'security_group', group.id, {
      security_group: { name: 'web' },
    });
    return [renaming, ruleIn(member, own, range(22))];
  },

  async "a remote group's new member in a third project, and a rule that admits the group"() {
    const group = await lend(owner, 'security_group');
    await owner.share('security_group', group.id, third.projectId);
    await member.create('port', portIn([web]));
    const outside = await third.createNetwork(PUBLIC);
    return [
      creating(third, 'port', portIn([group], outside)),
      ruleIn(member, web, { ...range(22), remote_group_id: group.id }),
    ];
  },

  async 'a borrowed network that opens, and a rule for an interface on it'() {
    const borrowed = await owner.createNetwork('10.2.0.0/24');
    await owner.share('network', borrowed.id, member.projectId);
    const own = await member.create('security_group');
    await member.create('port', portIn([web, own], borrowed));
    await owner.update('network', borrowed.id, { admin_state_up: false });
    const opening = putting(owner, 'network', borrowed.id, { network: { admin_state_up: true } });
    return [opening, ruleIn(member, own, range(22))];
  },

  async 'one of more borrowed objects than are locked singly, and a rule that names it'() {
    const quota = { port_group: -1, rbac_policy: -1 };
    await server.admin.ok('PUT', `/v2.0/quotas/${owner.projectId}`, { quota });
    const lent: Json[] = [];
    while (lent.length <= MOST_LOCKS) lent.push(await lend(owner, 'port_group'));
    const security_group_rules = lent.map(({ id }) => ingress(web.id, { port_group_id: id }));
    const send = () => member.call('POST', pathOf('security_group_rule'), { security_group_rules });
    return [addingSsh(owner, lent[0]), [member, send]];
  },
};

describe.each(Object.entries(PAIRS))('%s', (_, prepare) => {
  test.each(['slice', 'toReversed'])('the second is refused (%s)', async (order) => {
    expect(await race(...(await prepare())[order]())).toEqual(['ok', REFUSED]);
  });
});

test('a write that waited takes turns for what it was led to meanwhile', async () => {
  const ports = await lend(owner, 'port_group', { ports: [range(80)] });
  const list = await lend(third, 'address_group', { addresses: ['10.1.0.0/16'] });
  const naming = ruleIn(member, web, { port_group_id: ports.id, remote_address_group_id: list.id });
  const outcomes = await race(naming, addingSsh(owner, ports), addingPublic(third, list));
  expect(outcomes.sort()).toEqual([REFUSED, 'ok', 'ok']);
});

test('other projects write while an import is open, even with the objects that it uses', async () => {
  const ports = await lend(owner, 'port_group', { ports: [range(80)] });
  await owner.share('port_group', ports.id, third.projectId);
  await member.addRule(web.id, { port_group_id: ports.id });
  const { waiting, release } = await holdWrites(server, member);
  const imported = importFile(member, sheet('web,ingress,tcp,443,0.0.0.0/0'));
  await expect.poll(waiting).toBe(1);

  for (const other of [owner, third]) {
    const group = await other.create('security_group');
    await other.addRule(group.id, { port_group_id: ports.id });
    await other.create('port', portIn([group], await other.createNetwork('10.0.0.0/24')));
  }
  expect(await waiting()).toBe(1);
  await release();
  expect((await imported).rules.create).toBe(1);
});
