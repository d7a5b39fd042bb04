import { afterAll, beforeAll, describe, expect, it } from 'vitest';

import { type Client, type Json, outcome, range } from '../support/client';
import { DATABASES, startTestServer, type TestServer } from '../support/server';

describe.each(DATABASES)('findings on the %s database', (database) => {
  let server: TestServer;
  let member: Client;

  beforeAll(async () => {
    server = await startTestServer({ database });
    member = await server.admin.addAccount();
  });
  afterAll(() => server?.stop());

  async function groupInUse(attributes: object = {}) {
    const { id } = await member.create('security_group', { name: 'web', ...attributes });
    const network = await member.createNetwork('10.0.0.0/24');
    await member.create('port', { network_id: network.id, security_groups: [id] });
    return id;
  }
  const list = async (query: string, client = member): Promise<Json[]> =>
    (await client.ok('GET', `/api/v1/findings?${query}`)).findings;
  const ofGroup = (id: string, kind: string) => list(`security_group_id=${id}&kind=${kind}`);
  const fix = (id: string, query = '', client = member) =>
    client.call('POST', `/api/v1/findings/${id}/fix${query}`);
  const ingressOf = (id: string) =>
    member.list('security_group_rule', `security_group_id=${id}&direction=ingress`);

  it('merges 14 rules into one with a port group, once, however many ask', async () => {
    const id = await groupInUse();
    const ports = Array.from({ length: 14 }, (_, index) => 8000 + 2 * index);
    for (const port of ports) await member.addRule(id, { ...range(port), description: 'API' });
    const [finding] = await ofGroup(id, 'mergeable_rules');
    expect(finding.title).toBe('These 14 rules can be one rule with a port group');

    expect((await fix(finding.id, '?dry_run=true')).body.impact.effective).toBe(false);
    expect(await ingressOf(id)).toHaveLength(14);

    const replies = await Promise.all([fix(finding.id), fix(finding.id, '', server.admin)]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 404]);
    const [rule, ...others] = await ingressOf(id);
    expect([rule.description, others]).toEqual(['API', []]);
    expect((await member.show('port_group', rule.port_group_id)).ports).toEqual(ports.map(range));
  });

  it('closes a sensitive port without touching the port group that held it', async () => {
    const id = await groupInUse();
    const portGroup = await member.create('port_group', { ports: [range(22), range(443)] });
    await member.addRule(id, { port_group_id: portGroup.id });
    const [finding] = await ofGroup(id, 'sensitive_service');
    expect(finding.severity).toBe('high');
    expect((await fix(finding.id, '?dry_run=true')).body.impact.effective).toBe(true);

    expect((await fix(finding.id)).status).toBe(200);
    expect(await ingressOf(id)).toMatchObject([{ ...range(443), port_group_id: null }]);
    expect((await member.show('port_group', portGroup.id)).ports).toHaveLength(2);
  });

  it('refuses to delete a rule that is no longer redundant', async () => {
    const id = await groupInUse();
    const wide = await member.addRule(id, range([8000, 8100]));
    await member.addRule(id, range(8080));
    const [finding] = await ofGroup(id, 'redundant_rule');
    expect(finding.causes).toMatchObject([{ id: wide.id }]);

    await member.update('security_group_rule', wide.id, { expires_at: '2099-01-01T00:00:00Z' });
    expect(outcome(await fix(finding.id))).toBe('404 HTTPNotFound');
    expect(await ingressOf(id)).toHaveLength(2);
  });

  it('gives a stateless group its return path', async () => {
    const id = await groupInUse({ stateful: false });
    for (const rule of await member.list('security_group_rule', `security_group_id=${id}`)) {
      await member.delete('security_group_rule', rule.id);
    }
    await member.addRule(id, { ...range(443), remote_ip_prefix: '192.0.2.0/24' });
    await member.addRule(id, { protocol: 'icmp', remote_group_id: id });
    for (const finding of await ofGroup(id, 'no_return_path')) await fix(finding.id);

    expect(await list(`security_group_id=${id}`)).toEqual([]);
    const query = `security_group_id=${id}&direction=egress&sort_key=protocol&sort_dir=asc`;
    expect(await member.list('security_group_rule', query)).toMatchObject([
      { protocol: 'icmp', ...range(0), remote_group_id: id },
      { protocol: 'tcp', ...range([1024, 65535]), remote_ip_prefix: '192.0.2.0/24' },
    ]);
  });

  it('judges the return path by running members alone', async () => {
    const id = await groupInUse({ stateful: false });
    const replies = await member.create('security_group', { stateful: false });
    for (const rule of await member.list('security_group_rule', `security_group_id=${id}`)) {
      await member.delete('security_group_rule', rule.id);
    }
    await member.addRule(id, range(443));
    const [running] = await member.list('port', `security_groups=${id}`);
    await member.update('port', running.id, { security_groups: [id, replies.id] });
    const { network_id } = running;
    const shut = await member.create('port', {
      network_id,
      security_groups: [id],
      admin_state_up: false,
    });
    expect(await ofGroup(id, 'no_return_path')).toEqual([]);

    await member.update('port', shut.id, { admin_state_up: true });
    expect(await ofGroup(id, 'no_return_path')).toHaveLength(1);
  });

  it('deletes unused groups of each kind, but none that is shared', async () => {
    const owner = await server.admin.addAccount();
    for (const kind of ['security_group', 'port_group', 'address_group']) {
      await owner.create(kind, { name: 'spare' });
      await owner.share(kind, (await owner.create(kind, { name: 'lent' })).id, member.projectId);
    }
    const findings = await list('', owner);
    expect(findings.map(({ subject }) => subject.name)).toEqual(['spare', 'spare', 'spare']);
    expect(await list(`project_id=${owner.projectId}`, server.admin)).toEqual(findings);

    for (const { id } of findings) {
      expect(outcome(await fix(id))).toBe('404 HTTPNotFound');
      expect(outcome(await fix(id, '', owner))).toBe('200');
    }
    expect(await list('', owner)).toEqual([]);
  });

  it('leaves nothing half done when a step is refused', async () => {
    const id = await groupInUse();
    for (const port of [80, 443, 8080]) await member.addRule(id, range(port));
    await server.admin.ok('PUT', `/v2.0/quotas/${member.projectId}`, { quota: { port_group: 0 } });
    const [finding] = await ofGroup(id, 'mergeable_rules');
    expect(outcome(await fix(finding.id))).toBe('409 OverQuota');
    expect(await ingressOf(id)).toHaveLength(3);
  });

  it('refuses a filter or an id that it does not know', async () => {
    expect((await member.call('GET', '/api/v1/findings?kind=other')).status).toBe(400);
    for (const id of ['x', '%00'])
      expect((await fix(id, '', server.admin)).status).toBeOneOf([400, 404]);
  });
});
