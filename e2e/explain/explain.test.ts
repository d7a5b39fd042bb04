import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';

import { explainReply } from '@/lib/explain/schema';

import { spawnCli } from '../support/cli';
import { type Client, type Json, PASSWORD, range } from '../support/client';
import { type Host, reaches, startWorld, type World } from '../support/world';

let world: World;
let member: Client;
let web: Host;
let db: Host;
let dbGroup: Json;
let queries: Json;

beforeAll(async () => {
  world = await startWorld();
  ({ member } = world);
  const webGroup = await member.create('security_group', { name: 'web' });
  dbGroup = await member.create('security_group', { name: 'db\x1b[2J' });
  queries = await member.addRule(dbGroup.id, { ...range(5432), remote_group_id: webGroup.id });
  [web, db] = await Promise.all([
    world.addHost({ name: 'web-1', security_groups: [webGroup.id] }),
    world.addHost({ name: 'db-1', security_groups: [dbGroup.id] }),
  ]);
  await reaches('enforced', member, 'interface', db.id);
});

afterAll(() => world.stop());

function question(changes: object = {}) {
  return {
    port_id: db.id,
    direction: 'ingress',
    protocol: 'tcp',
    remote_ip: web.v4,
    port: 5432,
    ...changes,
  };
}

async function ask(changes: object = {}, client = member) {
  return explainReply.parse(await client.ok('POST', '/api/v1/explain', question(changes)));
}

async function switchAnswer(changes: object = {}, client = member) {
  return (await ask(changes, client)).checks[0].switch;
}

describe('the verdict', () => {
  test('names the rules that allow a packet', async () => {
    expect(await ask()).toMatchObject({ verdict: 'allow', rule_ids: [queries.id] });
  });

  test('gives the nearest miss, and a rule that the API accepts and that allows it', async () => {
    const changes = { remote_ip: '203.0.113.9' };
    const { verdict, rule_ids, checks } = await ask(changes);
    expect([verdict, rule_ids]).toEqual(['drop', []]);
    expect(checks[0].nearest_misses).toMatchObject([{ id: queries.id, differences: ['remote'] }]);

    const added = await member.addRule(dbGroup.id, checks[0].suggested_rule!);
    expect(await ask(changes)).toMatchObject({ verdict: 'allow', rule_ids: [added.id] });
    await member.delete('security_group_rule', added.id);
  });

  test('between interfaces, needs both the egress and the ingress', async () => {
    const ends = { remote_ip: null, remote_port_id: web.id };
    expect((await ask(ends)).rule_ids).toEqual([expect.any(String), queries.id]);
    expect(await ask({ ...ends, ethertype: 'IPv6' })).toMatchObject({
      verdict: 'drop',
      rule_ids: [],
      summary: 'TCP 5432 from web-1 to db-1 is dropped as it reaches db-1.',
      checks: [
        { verdict: 'allow', remote_ip: db.v6 },
        { nearest_misses: [{ differences: ['family'] }] },
      ],
    });
  });

  test('warns of two networks, of stateless replies, and of a network that is down', async () => {
    const { id: network_id } = await member.createNetwork('10.7.0.0/24');
    const group = await member.create('security_group', { stateful: false });
    const far = await member.create('port', {
      name: 'far',
      network_id,
      security_groups: [group.id],
    });
    const rule = await member.addRule(dbGroup.id, { ...range(5432), remote_group_id: group.id });
    const ends = { remote_ip: null, remote_port_id: far.id, trace: false };
    expect((await ask(ends)).summary).toBe(
      'TCP 5432 from far to db-1 is allowed, but its replies are dropped, and it arrives only if a router joins their two networks.',
    );
    await member.update('network', network_id, { admin_state_up: false });
    expect((await ask(ends)).checks[0]).toMatchObject({ reason: 'admin_down', switch: null });
    await member.delete('security_group_rule', rule.id);
  });

  test("tells nothing of another project's member of a remote group", async () => {
    const other = await world.server.admin.addAccount();
    const shared = await other.create('security_group', { name: 'shared' });
    await other.share('security_group', shared.id, member.projectId);
    const { id: network_id } = await other.createNetwork('10.222.0.0/24');
    const stranger = await other.create('port', {
      name: 'secret',
      network_id,
      security_groups: [shared.id],
    });
    const rule = await member.addRule(dbGroup.id, { ...range(873), remote_group_id: shared.id });

    const [outside, inside] = ['192.0.2.1', stranger.fixed_ips[0].ip_address];
    const miss = await ask({ port: 873, remote_ip: outside, trace: true });
    const hit = await ask({ port: 873, remote_ip: inside, trace: true });
    expect(hit).toMatchObject({
      verdict: 'unknown',
      rule_ids: [],
      checks: [{ reason: 'concealed_remote', rules: [{ id: rule.id }], switch: { verdict: null } }],
    });
    expect(JSON.stringify(hit).replaceAll(inside, outside)).toBe(JSON.stringify(miss));
    const exact = (remote_ip: string) =>
      world.server.admin.ok(
        'POST',
        '/api/v1/explain',
        question({ port: 873, remote_ip, trace: false }),
      );
    expect([(await exact(inside)).verdict, (await exact(outside)).verdict]).toEqual([
      'allow',
      'drop',
    ]);
    expect(JSON.stringify([miss, hit])).not.toMatch(
      new RegExp(`secret|${stranger.id}|${other.projectId}`),
    );
    const named = question({ remote_ip: null, remote_port_id: stranger.id });
    expect((await member.call('POST', '/api/v1/explain', named)).status).toBe(404);
    await member.delete('security_group_rule', rule.id);
  });

  test.each([
    [{ port: undefined }, 'port'],
    [{ port: 0 }, 'port'],
    [{ port: 65536 }, 'port'],
    [{ port: 22.5 }, 'port'],
    [{ port: '80-90' }, 'port'],
    [{ protocol: 'icmp' }, 'port'],
    [{ protocol: 'any' }, 'protocol'],
    [{ protocol: 'icmpv6', port: null }, 'protocol'],
    [{ icmp_type: 8 }, 'icmp_type'],
    [{ protocol: 'icmp', port: null, icmp_code: 1 }, 'icmp_type'],
    [{ protocol: 'icmp', port: null, icmp_type: 256 }, 'icmp_type'],
    [{ remote_ip: '10.0.0.0/24' }, 'remote_ip'],
    [{ remote_ip: '10.0.0.1 || 1' }, 'remote_ip'],
    [{ remote_ip: undefined }, 'remote_ip'],
    [{ remote_port_id: 'also' }, 'remote_ip'],
    [{ ethertype: 'IPv6' }, 'ethertype'],
    [{ direction: 'in' }, 'direction'],
  ])('refuses %j at %s', async (changes, field) => {
    const { status, body } = await member.call('POST', '/api/v1/explain', question(changes));
    expect([status, body.NeutronError.fields[0].field]).toEqual([400, field]);
  });
});

test('the command takes names and addresses, and prints no control character', async () => {
  const { userName: OS_USERNAME, projectName: OS_PROJECT_NAME } = member.account;
  const env = {
    OS_AUTH_URL: world.server.url,
    OS_USERNAME,
    OS_PASSWORD: PASSWORD,
    OS_PROJECT_NAME,
  };
  const run = (line: string) => spawnCli(['explain', ...line.split(' ')], env).exited;
  const [text, json, unknown] = await Promise.all([
    run('203.0.113.9 db-1 --port 5432'),
    run('web-1 db-1 --port 5432 --no-trace -o json'),
    run('web-9 db-1 --port 5432'),
  ]);
  expect(text.output).toContain('TCP 5432 from 203.0.113.9 to db-1 is dropped as it reaches db-1.');
  expect(text.output).toContain('(in db\\u001b[2J). It does not include 203.0.113.9.');
  expect(text.output).toMatch(/Rule to add +Allow TCP 5432 from 203.0.113.9/);
  expect([text.code, JSON.parse(json.output).verdict]).toEqual([0, 'allow']);
  expect(unknown).toEqual({
    code: 1,
    output: 'portcullis: Interface "web-9" could not be found.\n',
  });
});

describe("the switch's answer", () => {
  test('comes with the trace only for an operator, and leaves nothing in OVN', async () => {
    expect(await switchAnswer()).toEqual({
      verdict: 'allow',
      agreement: 'agrees',
      message: expect.any(String),
    });
    expect((await switchAnswer({}, world.server.admin))?.trace).toContain('ls_out_acl');
    expect(await world.lab.sbctl('list', 'Port_Binding')).not.toContain('portcullis-outside');
  });

  test('disagrees when an ACL that is not ours overrules the rules', async () => {
    const name = `portcullis-${world.network.id}`;
    await world.lab.nbctl(
      '--wait=hv',
      'acl-add',
      name,
      'to-lport',
      '2000',
      'tcp.dst == 5432',
      'drop',
    );
    await reaches('failed', member, 'interface', db.id);
    expect(await switchAnswer()).toMatchObject({ verdict: 'drop', agreement: 'disagrees' });
    await world.lab.nbctl('--wait=hv', 'acl-del', name);
  });

  test('disagrees when a confirmed flow has gone from the southbound database', async () => {
    const { lab } = world;
    await reaches('enforced', member, 'interface', db.id);
    await lab.stopDaemon('northd');
    const hint = `external_ids:stage-hint="${queries.id.slice(0, 8)}"`;
    const flows = await lab.sbctl('--bare', '--columns=_uuid', 'find', 'Logical_Flow', hint);
    await lab.sbctl('destroy', 'Logical_Flow', ...flows.split(/\s+/));
    const answer = await switchAnswer().finally(() => lab.startDaemon('northd'));
    expect(answer).toMatchObject({ verdict: 'drop', agreement: 'disagrees' });
    expect(answer?.message).toContain('although the saved policy is enforced');
    await lab.nbctl('--wait=hv', 'sync');
  });

  test('is only behind while a change is on its way', async () => {
    await world.lab.pauseDaemon('northd');
    await member.addRule(dbGroup.id, range(22));
    const unseen = await member.create('port', { network_id: world.network.id });
    expect(await switchAnswer({ port: 22 })).toMatchObject({
      verdict: 'drop',
      agreement: 'not_enforced_yet',
    });
    expect(await switchAnswer({ port_id: unseen.id })).toEqual({
      verdict: null,
      agreement: 'unavailable',
      message: "The interface is not in OVN's southbound database.",
    });
    await world.lab.resumeDaemon('northd');
    await reaches('enforced', member, 'interface', db.id);
    expect(await switchAnswer({ port: 22 })).toMatchObject({
      verdict: 'allow',
      agreement: 'agrees',
    });
  });

  test('says when ovn-trace is not installed', async () => {
    vi.stubEnv('PATH', '/nonexistent');
    const answer = await switchAnswer().finally(vi.unstubAllEnvs);
    expect(answer?.message).toContain('ovn-trace is not installed');
  });

  test('runs four traces at once, and turns the next away', async () => {
    await world.lab.pauseDaemon('sb');
    const answers = Array.from({ length: 5 }, () => switchAnswer());
    const first = await Promise.race(answers).finally(() => world.lab.resumeDaemon('sb'));
    expect(first?.message).toContain('Too many traces');
    expect((await Promise.all(answers)).filter((answer) => answer?.verdict)).toHaveLength(4);
  });

  test('is missing, and the verdict is not, when the southbound database is gone', async () => {
    await world.lab.stopDaemon('sb');
    await expect
      .poll(() => world.server.runtime.enforcement.health().southbound)
      .toBe('unreachable');
    expect(await ask()).toMatchObject({
      verdict: 'allow',
      checks: [
        { switch: { verdict: null, message: expect.stringContaining('cannot be reached') } },
      ],
    });
  });
});
