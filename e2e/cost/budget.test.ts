import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { tryApply } from '../import/support';
import { type Client, ingress, outcome, range, type Reply } from '../support/client';
import { holdWrites } from '../support/hold-writes';
import { startPostgres } from '../support/postgres';
import { startTestServer } from '../support/server';
import { addRules, scattered, times } from './support';

const messageOf = ({ body }: Reply): string => body.NeutronError.message;

describe.each(['embedded', 'postgresql'])('on the %s database', (kind) => {
  let postgres: Awaited<ReturnType<typeof startPostgres>> | undefined;
  let server: Awaited<ReturnType<typeof startTestServer>>;

  beforeAll(async () => {
    postgres = kind === 'postgresql' ? await startPostgres() : undefined;
    server = await startTestServer({ databaseUrl: await postgres?.createDatabase() });
  });
  afterAll(async () => {
    await server?.stop();
    await postgres?.stop();
  });

  const usedBy = async (client: Client): Promise<number> =>
    (await client.ok('GET', `/v2.0/quotas/${client.projectId}/details`)).quota.flow.used;
  const limit = (client: Client, flow: number) =>
    server.admin.ok('PUT', `/v2.0/quotas/${client.projectId}`, { quota: { flow } });
  const forgetCounts = () => server.runtime.db.switchLoad.deleteMany();

  /** A project with two interfaces in a group that has no rules. */
  async function newProject() {
    const client = await server.admin.addAccount();
    const network = await client.createNetwork('10.0.0.0/16');
    const group = await client.create('security_group', { name: 'secret-web' });
    for (const { id } of group.security_group_rules) await client.delete('security_group_rule', id);
    const member = { network_id: network.id, security_groups: [group.id] };
    const ports = [await client.create('port', member), await client.create('port', member)];
    return { client, group, member, ports };
  }

  test('by default, a write past 200,000 flows is refused with its cost and what to change', async () => {
    const { client, group } = await newProject();
    const { id } = await client.create('address_group', { addresses: scattered(10_000) });
    const ofProtocol = (at: number) => ({
      protocol: String(140 + at),
      remote_address_group_id: id,
    });
    await addRules(client, group.id, times(9, ofProtocol));
    expect(await usedBy(client)).toBe(9 * 2 * 10_003);

    const refused = await client.tryCreate('security_group_rule', ingress(group.id, ofProtocol(9)));
    expect(outcome(refused)).toBe('409 OverQuota');
    expect(messageOf(refused)).toMatch(/200060 flows.* 200000.*secret-web.*fewer addresses/);
    expect((await client.show('security_group', group.id)).security_group_rules).toHaveLength(9);
    await limit(client, -1);
    await client.addRule(group.id, ofProtocol(9));
  });

  test('every way to add flows is held to the quota, and a preview tells the cost', async () => {
    const { client, group, member, ports } = await newProject();
    const sources = await client.create('address_group', { addresses: scattered(5) });
    const services = await client.create('port_group', { ports: [80, 443].map(range) });
    const peers = await client.create('security_group');
    for (const { id } of peers.security_group_rules) await client.delete('security_group_rule', id);
    await client.addRule(group.id, { remote_group_id: peers.id });
    const rule = ingress(group.id, {
      port_group_id: services.id,
      remote_address_group_id: sources.id,
    });
    const body = { security_group_rule: rule };
    const { impact } = await client.ok('POST', '/v2.0/security-group-rules?dry_run=true', body);
    expect(impact.flows).toEqual({ before: 0, after: 2 * (2 + 5 + 2 + 1), limit: 200_000 });
    expect(await usedBy(client)).toBe(0);

    await client.create('security_group_rule', rule);
    await limit(client, impact.flows.after);
    const outsider = await client.create('port', { ...member, security_groups: [] });
    const addresses = ['192.0.2.1/32'];
    const attempts = [
      await client.tryCreate('security_group_rule', ingress(group.id, range(22))),
      await client.changePorts('add_ports', services.id, 8080),
      await client.call('PUT', `/v2.0/address-groups/${sources.id}/add_addresses`, { addresses }),
      await client.tryCreate('port', member),
      await client.tryUpdate('port', outsider.id, { security_groups: [group.id] }),
      await client.tryUpdate('port', outsider.id, { security_groups: [peers.id] }),
    ];
    expect(attempts.map(outcome)).toEqual(Array(6).fill('409 OverQuota'));

    await client.delete('port', ports[0].id);
    expect(await usedBy(client)).toBe(2 * (5 + 2 + 1));
    await client.create('port', member);
  });

  test.each(['counted', 'not yet counted'])(
    'a project that is past its quota and %s may narrow, though that costs flows',
    async (state) => {
      const { client, group, ports } = await newProject();
      const wide = await client.addRule(group.id, { protocol: 'udp' });
      await addRules(client, group.id, [
        range([1000, 1023]),
        range([1024, 2047]),
        range([2048, 2050]),
      ]);
      const { security_group_rules: rules } = await client.show('security_group', group.id);
      await limit(client, 1);
      const step = async (write: () => Promise<unknown>) => {
        const before = await usedBy(client);
        if (state !== 'counted') await forgetCounts();
        await write();
        return Math.sign((await usedBy(client)) - before);
      };
      const middle = rules.find((rule) => rule.port_range_min === 1024);

      const narrowed = { protocol: 'udp', ...range([1001, 2001]) };
      expect(await step(() => client.update('security_group_rule', wide.id, narrowed))).toBe(1);
      expect(await step(() => client.update('port', ports[0].id, { name: 'other' }))).toBe(0);
      await step(() => client.delete('security_group_rule', middle.id));
      const widened = await client.tryUpdate('security_group_rule', wide.id, range([1, 60_001]));
      expect(outcome(widened)).toBe('409 OverQuota');
    },
  );

  test("a project pays for its own interfaces, and a refusal names nothing of another's", async () => {
    const [owner, user] = [await newProject(), await newProject()];
    await owner.client.share('security_group', owner.group.id, user.client.projectId);
    await owner.client.addRule(owner.group.id, range(22));
    await user.client.update('port', user.ports[0].id, { security_groups: [owner.group.id] });
    expect([await usedBy(owner.client), await usedBy(user.client)]).toEqual([4, 2]);

    await limit(user.client, 2);
    const refused = await owner.client.tryCreate(
      'security_group_rule',
      ingress(owner.group.id, range(80)),
    );
    expect(outcome(refused)).toBe('409 OverQuota');
    expect(messageOf(refused)).not.toMatch(/\d/);
  });

  test("a preview's cost does not tell whether an address is another project's too", async () => {
    const [owner, user] = [await newProject(), await newProject()];
    await owner.client.share('security_group', owner.group.id, user.client.projectId);
    await user.client.addRule(user.group.id, { remote_group_id: owner.group.id });
    const costWith = async (ip_address: string) => {
      const port = { security_groups: [owner.group.id], allowed_address_pairs: [{ ip_address }] };
      const path = '/v2.0/ports?dry_run=true';
      const own = { ...user.member, fixed_ips: [{ ip_address: '10.0.9.9' }] };
      return (await user.client.ok('POST', path, { port: { ...own, ...port } })).impact.flows;
    };
    const withUnused = await costWith('10.0.8.8');
    expect(withUnused.after).toBeGreaterThan(withUnused.before);
    expect(await costWith(owner.ports[0].fixed_ips[0].ip_address)).toEqual(withUnused);
  });

  test('more ACLs than can share a flow are refused, whatever the quota', async () => {
    const { client, member } = await newProject();
    await limit(client, -1);
    const sources: string[] = [];
    for (const at of times(50, (at) => at)) {
      sources.push((await client.create('address_group', { addresses: scattered(2, 2 * at) })).id);
    }
    const groups = await client.ok('POST', '/v2.0/security-groups', {
      security_groups: times(81, () => ({})),
    });
    const ids = groups.security_groups.map(({ id }) => id);
    const rules = ids.flatMap((security_group_id) =>
      sources.map((id) => ({ security_group_id, remote_address_group_id: id, ...range([80, 82]) })),
    );
    await addRules(client, '', rules);

    const refused = await client.tryCreate('port', { ...member, security_groups: ids });
    expect(outcome(refused)).toBe('409 NotEnforceable');
    expect(messageOf(refused)).toMatch(/4050 .* 4000/);
  });

  test("the projects on a shared network cannot shut each other's ports between them", async () => {
    const [owner, borrower] = [await newProject(), await newProject()];
    await owner.client.share('network', owner.member.network_id, borrower.client.projectId);
    /** Gives the ways to bring so many groups of 50 ACLs onto the shared network. */
    const prepare = async (client: Client, groups: number) => {
      const sources: string[] = [];
      for (const at of times(50, (at) => at))
        sources.push(
          (await client.create('address_group', { addresses: scattered(2, 2 * at) })).id,
        );
      const addGroups = async (count: number): Promise<string[]> => {
        const body = { security_groups: times(count, () => ({})) };
        const made = await client.ok('POST', '/v2.0/security-groups', body);
        return made.security_groups.map(({ id }) => id);
      };
      const rulesOf = (ids: string[]) =>
        ids.flatMap((security_group_id) =>
          sources.map((id) =>
            ingress(security_group_id, { remote_address_group_id: id, ...range([80, 82]) }),
          ),
        );
      const join = (security_groups: string[]) =>
        client.tryCreate('port', { network_id: owner.member.network_id, security_groups });
      const ids = await addGroups(groups);
      await addRules(client, '', rulesOf(ids));
      return {
        byInterface: (count: number) => join(ids.slice(0, count)),
        async byRules(count: number) {
          const empty = await addGroups(count);
          await join(empty);
          const body = { security_group_rules: rulesOf(empty) };
          return () => client.call('POST', '/v2.0/security-group-rules', body);
        },
      };
    };
    const [own, borrow] = [await prepare(owner.client, 61), await prepare(borrower.client, 21)];

    expect(messageOf(await borrow.byInterface(21))).toContain('A project may have 1000');
    const borrowed = await borrow.byInterface(20);
    expect(outcome(borrowed)).toBe('201');
    expect(messageOf(await own.byInterface(61))).toContain('from all of its projects together');
    expect(outcome(await own.byInterface(60))).toBe('201');
    if (kind === 'embedded') return;

    // Nor at the same moment, when neither has yet committed what the other would count.
    await borrower.client.delete('port', borrowed.body.port.id);
    const [sendFirst, sendSecond] = [await borrow.byRules(11), await own.byRules(11)];
    const { waiting, release } = await holdWrites(server, borrower.client);
    const first = sendFirst();
    await expect.poll(waiting, { timeout: 60_000 }).toBe(1);
    let ended = 0;
    const second = sendSecond().finally(() => ended++);
    await expect.poll(async () => ended + (await waiting()), { timeout: 60_000 }).toBe(2);
    await release();
    expect([outcome(await first), outcome(await second)]).toEqual(['201', '409 NotEnforceable']);
  });

  test('a manifest may narrow past the quota, and may not get round it by another family', async () => {
    const { client } = await newProject();
    const apply = async (addresses: string[], rule: string) => {
      const kind = (name: string) => `apiVersion: portcullis/v1, kind: ${name}`;
      const list = `{${kind('AddressGroup')}, metadata: {name: peers}, spec: {addresses: ${JSON.stringify(addresses)}}}`;
      const group = `{${kind('SecurityGroup')}, metadata: {name: secret-web}, spec: {ingress: [{protocol: tcp, family: IPv4, ${rule}}]}}`;
      return outcome(await tryApply(client, `${list}\n---\n${group}`));
    };
    const fromPeers = 'ports: 1000-2000, addressGroup: peers';
    await apply(['172.16.0.0/16', 'fd00::1', 'fd00::3'], 'ports: all, cidr: any');
    await limit(client, 1);

    expect(await apply(['172.16.0.0/16', 'fd00::1', 'fd00::3'], fromPeers)).toBe('200');
    expect(await apply(['172.16.1.0/24', '172.16.3.0/24', 'fd00::1'], fromPeers)).toBe('200');
    expect(await apply(['172.16.1.0/24', '172.16.3.0/24', '192.0.2.1'], fromPeers)).toBe(
      '409 OverQuota',
    );
  });

  // Making 500 interfaces takes the embedded database long, and shows nothing more.
  if (kind === 'embedded') return;

  test('the stored counts are those of a count from scratch, in a group of over 500 too', async () => {
    const { client, group, member } = await newProject();
    const addresses = scattered(7);
    const { id } = await client.create('address_group', { addresses });
    await client.addRule(group.id, { remote_address_group_id: id, ...range([80, 90]) });
    await client.ok('POST', '/v2.0/ports', { ports: times(500, () => member) });
    const other = { ...member, network_id: (await client.createNetwork('10.1.0.0/24')).id };
    for (const port of [member, other, other]) {
      await client.create('port', port);
      const stored = await usedBy(client);
      const rows = await server.runtime.db.switchLoad.findMany();
      await forgetCounts();
      expect(stored).toBe(await usedBy(client));
      await server.runtime.db.switchLoad.createMany({ data: rows });
    }
  });
});
