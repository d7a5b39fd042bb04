import { afterAll, beforeAll, describe, expect, it } from 'vitest';

import type { Actor, Role } from '@/lib/auth/permissions';
import type { Read } from '@/lib/model/context';
import { sentenceText } from '@/lib/policy/describe-rule';
import { BLANK_FORM, type RuleForm } from '@/lib/policy/rule-form/form';
import { createFromEditor, updateFromEditor } from '@/lib/resources/rules/save-from-editor';
import { viewGroupAcls, viewGroupRules } from '@/lib/views/group-rules';
import { viewInterface, viewInterfaceCoverage, viewMembers } from '@/lib/views/interfaces';
import { viewOverview } from '@/lib/views/overview';
import { viewRuleEditor } from '@/lib/views/rule-editor';
import { viewSecurityGroup, viewSecurityGroups } from '@/lib/views/security-groups';

import { type Client, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;

beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

function actorOf(client: Client, role: Role = 'member'): Actor {
  return { ...client.account, role: client === server.admin ? 'admin' : role };
}

function readAs<T>(client: Client, work: (read: Read) => Promise<T>) {
  return server.runtime.read(actorOf(client), work);
}

function save(actor: Actor, groupId: string, fields: Partial<RuleForm>) {
  const form = { ...BLANK_FORM, ...fields };
  return server.runtime.write(actor, (write) => createFromEditor(write, groupId, form));
}

describe('saving from the rule editor', () => {
  const SEVERAL = { ports: '80, 443, 500-600', addresses: '192.0.2.0/24 2001:db8::/32' };

  it("makes one port group in the group's project, and a rule for each prefix", async () => {
    const member = await server.admin.addAccount();
    const group = await member.create('security_group');
    const rules = await save(actorOf(server.admin), group.id, SEVERAL);

    const [portGroup] = await member.list('port_group');
    expect(portGroup.ports).toEqual([range(80), range(443), range([500, 600])]);
    expect(rules).toMatchObject([
      { ethertype: 'IPv4', port_group_id: portGroup.id },
      { ethertype: 'IPv6', port_group_id: portGroup.id },
    ]);
  });

  it('leaves no port group behind when a rule is refused', async () => {
    const member = await server.admin.addAccount();
    const group = await member.create('security_group');
    const remote = { kind: 'group', id: crypto.randomUUID() } as const;
    await expect(
      save(actorOf(member), group.id, { ports: '80, 443', remote }),
    ).rejects.toMatchObject({ code: 'SecurityGroupNotFound' });
    expect(await member.list('port_group')).toEqual([]);
  });

  it('edits in place, adds the extra remotes, and refuses a stale or repeated edit', async () => {
    const member = await server.admin.addAccount();
    const group = await member.create('security_group');
    const rule = await member.addRule(group.id, { ...range(22), remote_ip_prefix: '10.0.0.0/8' });
    const form = { ...BLANK_FORM, ports: '2222', addresses: 'fd00::/8, 10.0.0.0/8' };
    const edit = (revision: number) =>
      server.runtime.write(actorOf(member), (write) =>
        updateFromEditor(write, { id: rule.id, revision }, form),
      );

    expect(await edit(0)).toMatchObject([
      { id: rule.id, remote_ip_prefix: '10.0.0.0/8', port_range_min: 2222 },
      { remote_ip_prefix: 'fd00::/8', port_range_min: 2222 },
    ]);
    await expect(edit(0)).rejects.toMatchObject({ code: 'RevisionNumberConstraintFailed' });
    await expect(edit(1)).rejects.toThrow('already has this rule for fd00::/8');
  });

  it('refuses a reader, a stranger and blank ports', async () => {
    const member = await server.admin.addAccount();
    const stranger = await server.admin.addAccount();
    const { id } = await member.create('security_group');
    const codeOf = (saving: Promise<unknown>) => saving.catch((error) => error.code);
    expect([
      await codeOf(save(actorOf(member, 'reader'), id, SEVERAL)),
      await codeOf(save(actorOf(stranger), id, SEVERAL)),
      await codeOf(save(actorOf(member), id, { ...SEVERAL, ports: '' })),
    ]).toEqual(['PolicyNotAuthorized', 'SecurityGroupNotFound', 'InvalidInput']);
  });
});

describe('a group that is shared', () => {
  it("shows the effect of its owner's unshared objects, and nothing of them", async () => {
    const owner = await server.admin.addAccount();
    const guest = await server.admin.addAccount();
    const shared = await owner.create('security_group', { name: 'common' });
    const peers = await owner.create('security_group', { name: 'secret-peers' });
    const ports = await owner.create('port_group', { name: 'secret-ports', ports: [range(8443)] });
    const offices = await owner.create('address_group', {
      name: 'secret-offices',
      addresses: ['198.51.100.0/24'],
    });
    await owner.create('port', {
      name: 'secret-host',
      network_id: (await owner.createNetwork('10.77.0.0/24')).id,
      security_groups: [shared.id, peers.id],
    });
    const rule = await owner.addRule(shared.id, {
      port_group_id: ports.id,
      remote_group_id: peers.id,
    });
    await owner.addRule(shared.id, { ...range(22), remote_address_group_id: offices.id });
    await owner.share('security_group', shared.id, guest.projectId);
    const own = await guest.create('port', {
      network_id: (await guest.createNetwork('10.88.0.0/24')).id,
      security_groups: [shared.id],
    });

    const everything = async (client: Client) => ({
      ...(await readAs(client, async (read) => ({
        list: await viewSecurityGroups(read, { tab: 'shared' }),
        group: await viewSecurityGroup(read, shared.id),
        members: await viewMembers(read, shared.id, {}),
        editor: await viewRuleEditor(read, shared, rule.id),
      }))),
      rules: await readAs(client, (read) => viewGroupRules(read, shared.id, {})),
      acls: await readAs(client, (read) => viewGroupAcls(read, shared.id, {})),
      coverage: await readAs(client, async (read) =>
        viewInterfaceCoverage(read, await viewInterface(read, own.id)),
      ),
      overview: await readAs(client, (read) => viewOverview(read, {})),
    });

    const seen = await everything(guest);
    expect(JSON.stringify(seen)).not.toMatch(/secret|10\.77\.|198\.51\./);
    expect(sentenceText(seen.rules.rules.rows[0]!.sentence)).toBe(
      "Allow TCP on another project's port group (8443) from another project's group over IPv4",
    );
    expect(seen.group.memberCount).toBe(1);
    expect(seen.overview.openings.rows).toMatchObject([{ service: { min: 22 }, sourceName: null }]);

    expect(JSON.stringify(await everything(server.admin))).toMatch(/secret-ports.*secret-host/);
    const ownersView = await readAs(owner, (read) => viewMembers(read, shared.id, {}));
    expect(ownersView.rows.map((row) => row.name)).toEqual(['secret-host']);
  });
});

describe('the overview', () => {
  it('lists each public service with its running interfaces, and the unfiltered first', async () => {
    const member = await server.admin.addAccount();
    const web = await member.create('security_group', { name: 'web' });
    const other = await member.create('security_group');
    await member.addRule(web.id, range(443));
    await member.addRule(web.id, { ...range(22), remote_ip_prefix: '10.0.0.0/8' });
    const { id: network_id } = await member.createNetwork('10.0.0.0/24');
    const add = (name: string, fields: object) =>
      member.create('port', { name, network_id, ...fields });
    await add('one', { security_groups: [web.id] });
    await add('two', { security_groups: [web.id, other.id] });
    await add('down', { security_groups: [web.id], admin_state_up: false });
    await add('closed', { security_groups: [] });
    await add('bare', { port_security_enabled: false });
    const dark = await member.createNetwork('10.0.1.0/24');
    await add('dark', { network_id: dark.id, security_groups: [web.id] });
    await add('dark-bare', { network_id: dark.id, port_security_enabled: false });
    await member.update('network', dark.id, { admin_state_up: false });

    expect(await readAs(member, (read) => viewOverview(read, {}))).toMatchObject({
      reachableCount: 3,
      unfilteredCount: 1,
      openings: {
        rows: [
          { service: { protocol: 'any' }, interfaces: [{ name: 'bare' }], groups: [] },
          {
            service: { protocol: 'tcp', min: 443 },
            families: [4],
            interfaces: [{ name: 'one' }, { name: 'two' }],
            groups: [{ name: 'web' }],
          },
        ],
      },
    });
  });
});
