import { afterAll, beforeAll, expect, test } from 'vitest';

import { type Client, ingress, type Json, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;
let owner: Client;
let borrower: Client;
let rival: Client;

beforeAll(async () => {
  server = await startTestServer();
  [owner, borrower, rival] = await Promise.all([1, 2, 3].map(() => server.admin.addAccount()));
});
afterAll(() => server?.stop());

const list = async (client: Client, query = ''): Promise<Json[]> =>
  (await client.ok('GET', `/api/v1/activity?${query}`)).entries;
const told = (entries: Json[]) => entries.flatMap(({ changes }) => changes.map(({ text }) => text));

test('a change is told by names, also once its objects are deleted', async () => {
  const group = await owner.create('security_group', { name: 'shop' });
  const ports = await owner.create('port_group', { name: 'tills', ports: [range(80)] });
  const rule = await owner.addRule(group.id, { port_group_id: ports.id });
  await owner.update('security_group_rule', rule.id, { remote_ip_prefix: '10.0.0.0/8' });
  await owner.changePorts('add_ports', ports.id, [8000, 8010]);
  await owner.delete('security_group', group.id);
  await owner.delete('port_group', ports.id);

  const history = await list(owner, `object=${group.id}`);
  expect(told(history)).toEqual([
    'Deleted security group shop',
    'Changed a rule of security group shop',
    'Added a rule to security group shop',
    'Created security group shop',
  ]);
  expect(history[1].user.name).toBe(owner.account.userName);
  expect(history[1].changes[0].fields).toEqual([
    {
      field: 'rule',
      before: 'Allow TCP on port group tills from anywhere over IPv4',
      after: 'Allow TCP on port group tills from 10.0.0.0/8',
    },
  ]);
  const [added] = await list(owner, 'kind=port_group&q=CHANGED+8000');
  expect(added.changes[0].fields).toEqual([{ field: 'ports', before: null, after: '8000-8010' }]);
  expect(await list(owner, 'q=%25')).toEqual([]);
  expect(await list(borrower, `object=${group.id}`)).toEqual([]);
  expect((await borrower.call('GET', `/api/v1/activity/${added.id}`)).status).toBe(404);
});

test("a borrower sees the shared object's changes, and nothing else of anyone's", async () => {
  const shared = await owner.create('security_group', { name: 'baseline' });
  const share = await owner.share('security_group', shared.id, borrower.projectId);
  await owner.share('security_group', shared.id, rival.projectId);
  const [port] = await Promise.all(
    [borrower, rival].map(async (client) => {
      const { id: network_id } = await client.createNetwork('10.0.0.0/24');
      return client.create('port', { network_id, security_groups: [shared.id] });
    }),
  );
  const secret = await owner.create('security_group', { name: 'vault' });
  const ports = await owner.create('port_group', { name: 'backdoor', ports: [range(7)] });
  await owner.ok('POST', '/v2.0/security-group-rules', {
    security_group_rules: [ingress(secret.id), ingress(shared.id, { port_group_id: ports.id })],
  });

  const [entry] = await list(borrower);
  expect(entry).toMatchObject({
    user: null,
    change_count: 1,
    changes: [{ text: 'Added a rule to security group baseline', project: null }],
    impact: { cases: [{ interface_count: 1 }], elsewhere: { projects: 0, interfaces: 0 } },
  });
  const seen = JSON.stringify([
    await list(borrower),
    await borrower.ok('GET', `/api/v1/activity/${entry.id}`),
  ]);
  const accounts = [owner, rival].flatMap(({ account }) => Object.values(account));
  for (const hidden of ['vault', 'backdoor', secret.id, ports.id, ...accounts]) {
    expect(seen).not.toContain(hidden);
    for (const filter of ['q', 'object', 'user']) {
      expect(await list(borrower, `${filter}=${hidden}`), `${filter}=${hidden}`).toEqual([]);
    }
  }
  expect(await list(borrower, 'q=rule+baseline')).toHaveLength(1);
  expect(await list(owner, 'q=rule+backdoor')).toMatchObject([
    { change_count: 2, impact: { elsewhere: { projects: 2, interfaces: 2 } } },
  ]);
  expect((await borrower.call('POST', `/api/v1/activity/${entry.id}/undo`)).status).toBe(403);

  // Once the share is gone, only what it did to the borrower's own interfaces is left.
  await borrower.delete('port', port.id);
  await owner.delete('rbac_policy', share.id);
  expect((await borrower.ok('GET', `/api/v1/activity/${entry.id}`)).entry).toMatchObject({
    changes: [],
    impact: { cases: [{ interface_count: 1 }] },
  });
});

test('changes of identity are for operators', async () => {
  const { userName, projectName } = owner.account;
  expect(told(await list(server.admin, `kind=role_assignment&q=${userName}`))).toEqual([
    `Gave ${userName} role member in project ${projectName}`,
  ]);
  for (const kind of ['role_assignment', 'project', 'user']) {
    expect(await list(owner, `kind=${kind}`)).toEqual([]);
  }
  expect(JSON.stringify(await list(server.admin, 'kind=user'))).not.toMatch(/scrypt|hash/);
});

test('pages neither skip nor repeat while writes go on, and a huge write is folded', async () => {
  const member = await server.admin.addAccount();
  const { id } = await member.create('security_group');
  const security_group_rules = Array.from({ length: 120 }, (_, at) => ingress(id, range(at + 1)));
  await member.ok('POST', '/v2.0/security-group-rules', { security_group_rules });
  for (const name of 'abc') await member.create('port_group', { name });
  const all = await list(member);

  const paged: Json[] = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await member.ok('GET', `/api/v1/activity?limit=2&cursor=${cursor}`);
    await member.create('port_group');
    paged.push(...page.entries);
    cursor = page.next_cursor;
  }
  expect(paged).toEqual(all);

  const huge = all[3];
  expect([huge.change_count, huge.changes.length]).toEqual([120, 3]);
  const { entry } = await member.ok('GET', `/api/v1/activity/${huge.id}?offset=100`);
  expect(entry.changes.map(({ after }) => after.port_range_min)).toEqual(
    security_group_rules.slice(100).map((rule: Json) => rule.port_range_min),
  );
});

test.each(['limit=0', 'limit=many', 'cursor=nonsense', 'objects=1'])(
  '%s is refused by name',
  async (query) => {
    const { status, body } = await owner.call('GET', `/api/v1/activity?${query}`);
    expect([status, body.NeutronError.fields[0].field]).toEqual([400, query.split('=')[0]]);
  },
);

test('a kind that the log has never heard of is still told, and has no undo', async () => {
  const before = { name: 'edge', idle_timeout: 30 };
  const change = {
    id: 'x',
    projectId: owner.projectId,
    before,
    after: { ...before, idle_timeout: 60 },
  };
  await server.runtime.write({ ...owner.account, role: 'member' }, async (write) =>
    write.announce({ ...change, kind: 'guardrail' }),
  );
  // As a later version would have stored it.
  await server.runtime.db.activityChange.updateMany({
    where: { object_id: change.id },
    data: { kind: 'drawbridge_chain' },
  });
  const [entry] = await list(owner);
  expect(entry.changes).toMatchObject([
    {
      text: 'Changed drawbridge chain edge',
      fields: [{ field: 'idle timeout', before: '30', after: '60' }],
    },
  ]);
  const { body } = await owner.call('POST', `/api/v1/activity/${entry.id}/undo`);
  expect(body.NeutronError.message).toContain('(drawbridge chain) have no undo');
});
