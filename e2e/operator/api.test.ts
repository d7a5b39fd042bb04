import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';

import { type Client, type Json, outcome, range } from '../support/client';
import {
  addPolicy,
  allow,
  changePolicy,
  deletePolicies,
  deny,
  pass,
  POLICIES,
  policyBody,
  quarantinePath,
} from '../support/operator-policies';
import { DATABASES, startTestServer, type TestServer } from '../support/server';

const SSH = { protocol: 'tcp', ...range(22) };
const DENIED = '403 PolicyNotAuthorized';

describe.each(DATABASES)('on the %s database', (database) => {
  let server: TestServer;
  let admin: Client, member: Client, other: Client;
  let network: Json;
  const addPort = (attributes: object = {}) =>
    member.create('port', { network_id: network.id, ...attributes });
  const post = (rules: object[], attributes?: object) =>
    admin.call('POST', POLICIES, policyBody(rules, attributes));

  beforeAll(async () => {
    server = await startTestServer({ database });
    admin = server.admin;
    [member, other] = [await admin.addAccount(), await admin.addAccount()];
    network = await member.createNetwork('10.0.0.0/24');
  });
  afterEach(() => deletePolicies(admin));
  afterAll(() => server?.stop());

  test('rules keep their order, and their ids when they move', async () => {
    const policy = await addPolicy(admin, [
      allow({ ...SSH, remote_ip_prefix: '10.0.0.0/8' }),
      deny(SSH),
      pass(),
    ]);
    expect(policy.rules.map(({ action }) => action)).toEqual(['allow', 'deny', 'pass']);
    expect(await changePolicy(admin, policy, {})).toEqual(policy);
    const moved = await changePolicy(admin, policy, { rules: policy.rules.toReversed() });
    expect(moved).toMatchObject({ revision_number: 2, rules: policy.rules.toReversed() });
    const stale = await admin.call('DELETE', `${POLICIES}/${policy.id}`, undefined, {
      'If-Match': 'revision_number=1',
    });
    expect(outcome(stale)).toBe('412 RevisionNumberConstraintFailed');
  });

  test('priorities have no ties, and can be dealt out anew', async () => {
    const first = await addPolicy(admin, [], { priority: 10 });
    const second = await addPolicy(admin, [], { priority: 20 });
    expect(outcome(await post([], { priority: 10 }))).toBe('409 Conflict');
    const racing = await Promise.all([post([], { priority: 30 }), post([], { priority: 30 })]);
    expect(racing.map(outcome).sort()).toEqual(['201', '409 Conflict']);
    const third = racing.find(({ status }) => status === 201)!.body.operator_policy;

    const reorder = (...policies: Json[]) =>
      admin.call('POST', `${POLICIES}/reorder`, { ids: policies.map(({ id }) => id) });
    expect(outcome(await reorder(second, first))).toBe('409 Conflict');
    expect((await reorder(third, first, second)).body.operator_policies).toMatchObject([
      { id: third.id, priority: 10 },
      { id: first.id, priority: 20 },
      { id: second.id, priority: 30 },
    ]);
  });

  test.each([
    ['rules[1].protocol', [deny(), deny(range(22))], {}],
    ['rules[0].action', [{ direction: 'ingress' }], {}],
    ['rules[0].remote_ip_prefix', [deny({ remote_ip_prefix: '2001:db8::/32' })], {}],
    ['rules[0].port_group_id', [deny({ protocol: 'tcp', port_group_id: 'none' })], {}],
    ['rules[0].expires_at', [deny({ expires_at: '2020-01-01T00:00:00Z' })], {}],
    ['project_id', [], { project_id: undefined }],
    ['project_id', [], { project_id: 'none' }],
    ['security_group', [], { security_group: 'none' }],
    ['priority', [], { priority: -1 }],
  ])('a bad %s is named, and nothing is stored', async (field, rules, attributes) => {
    const { status, body } = await post(rules, attributes);
    expect([400, 404]).toContain(status);
    expect(JSON.stringify(body)).toContain(field);
    expect((await admin.ok('GET', POLICIES)).operator_policies).toEqual([]);
  });

  test('a project reads the policies that bind it, and no others', async () => {
    const common = await addPolicy(admin, [deny(SSH)]);
    const own = await addPolicy(admin, [deny()], { project_id: member.projectId });
    expect((await member.ok('GET', POLICIES)).operator_policies).toEqual([common, own]);
    expect((await other.ok('GET', POLICIES)).operator_policies).toEqual([common]);
    expect(outcome(await other.call('GET', `${POLICIES}/${own.id}`))).toBe(
      '404 OperatorPolicyNotFound',
    );
  });

  test('a rule goes when it expires, and the others stay', async () => {
    const expires_at = new Date(Date.now() + 1500).toISOString();
    const { id, rules } = await addPolicy(admin, [allow({ ...SSH, expires_at }), deny(SSH)]);
    await expect
      .poll(async () => (await admin.ok('GET', `${POLICIES}/${id}`)).operator_policy.rules)
      .toEqual([rules[1]]);
  });

  test('a member can neither leave nor rename the group that a policy applies to', async () => {
    const [group, spare] = [
      await member.create('security_group', { name: 'web' }),
      await member.create('security_group'),
    ];
    const port = await addPort({ security_groups: [group.id, spare.id] });
    await addPolicy(admin, [deny(SSH)], { security_group: 'web' });

    expect(outcome(await member.tryUpdate('port', port.id, { security_groups: [spare.id] }))).toBe(
      DENIED,
    );
    const bare = { security_groups: [], port_security_enabled: false };
    expect(outcome(await member.tryUpdate('port', port.id, bare))).toBe(DENIED);
    expect(outcome(await member.tryUpdate('security_group', group.id, { name: 'free' }))).toBe(
      '409 SecurityGroupInUse',
    );
    expect(outcome(await member.tryUpdate('security_group', spare.id, { name: 'web' }))).toBe(
      '409 SecurityGroupInUse',
    );
    await addPort({ security_groups: [group.id] });
    await member.update('port', port.id, { security_groups: [group.id] });
    await admin.update('port', port.id, { security_groups: [] });
  });

  test('a member cannot join a group to be exempt from a later policy', async () => {
    const { id } = await member.create('security_group', { name: 'bastion' });
    await addPolicy(admin, [pass(SSH)], { security_group: 'bastion' });
    await addPolicy(admin, [deny({ protocol: 'udp' })]);
    await addPort({ security_groups: [id] });
    await addPolicy(admin, [deny(SSH)]);

    const namesake = await member.create('security_group', { name: 'bastion' });
    const port = await addPort();
    for (const security_groups of [[id], [namesake.id]]) {
      expect(
        outcome(await member.tryCreate('port', { network_id: network.id, security_groups })),
      ).toBe(DENIED);
      expect(outcome(await member.tryUpdate('port', port.id, { security_groups }))).toBe(DENIED);
    }
    await admin.update('port', port.id, { security_groups: [id] });
  });

  test('a member cannot change or delete what a policy names', async () => {
    const ports = await member.create('port_group', { name: 'remote-access', ports: [range(22)] });
    const list = await member.create('address_group', {
      name: 'hostile',
      addresses: ['192.0.2.0/24'],
    });
    const [trusted, distrusted] = [
      await member.create('security_group'),
      await member.create('security_group'),
    ];
    const friend = await addPort({ security_groups: [trusted.id] });
    const foe = await addPort({ security_groups: [distrusted.id] });
    const policy = await addPolicy(
      admin,
      [
        allow({ remote_group_id: trusted.id }),
        deny({ remote_group_id: distrusted.id }),
        deny({ protocol: 'tcp', port_group_id: ports.id, remote_address_group_id: list.id }),
      ],
      { project_id: other.projectId },
    );

    const removal = [
      `/v2.0/address-groups/${list.id}/remove_addresses`,
      { addresses: list.addresses },
    ] as const;
    const pair = { allowed_address_pairs: [{ ip_address: '192.0.2.0/24' }] };
    const refusals = [
      await member.changePorts('remove_ports', ports.id, 22),
      await member.changePorts('add_ports', ports.id, 23),
      await member.call('PUT', ...removal),
      await member.tryUpdate('port', foe.id, { security_groups: [] }),
      await member.tryUpdate('port', foe.id, { security_groups: [distrusted.id, trusted.id] }),
      await member.tryUpdate('port', friend.id, pair),
      await member.tryUpdate('port', foe.id, pair),
    ];
    expect(refusals.map(outcome)).toEqual(refusals.map(() => DENIED));
    const deletions = [
      await member.tryDelete('port_group', ports.id),
      await admin.tryDelete('address_group', list.id),
    ];
    await member.delete('port', friend.id);
    deletions.push(await member.tryDelete('security_group', trusted.id));
    expect(deletions.map(outcome)).toEqual([
      '409 PortGroupInUse',
      '409 AddressGroupInUse',
      '409 SecurityGroupInUse',
    ]);
    expect(JSON.stringify([refusals, deletions[0], deletions[2]])).not.toContain(policy.name);

    await member.update('port_group', ports.id, { description: 'Labels mean nothing to a policy' });
    await admin.ok('PUT', ...removal);
  });

  test('members see why an interface is in quarantine, and can do nothing to it', async () => {
    const before = await addPort({ name: 'web-1' });
    const [path, reason] = [quarantinePath(before.id), 'It scans its neighbours'];
    expect(outcome(await member.call('PUT', path, { reason }))).toBe(DENIED);
    for (const bad of [
      {},
      { reason: ' ' },
      { reason, allow: '0.0.0.0/0' },
      { reason, allow: ['there'] },
    ])
      expect(outcome(await admin.call('PUT', path, bad))).toBe('400 HTTPBadRequest');
    await admin.ok('PUT', path, { reason, allow: '192.0.2.7' });

    expect((await member.show('port', before.id)).quarantine).toMatchObject({
      reason,
      allow: ['192.0.2.7/32'],
    });
    const refusals = [
      await member.call('DELETE', path),
      await member.tryUpdate('port', before.id, { name: 'innocent' }),
      await member.call('PUT', `/v2.0/ports/${before.id}/tags/clean`),
      await member.call('PATCH', `/api/v1/interfaces/${before.id}/instance`, {
        hostname: 'innocent',
      }),
      await member.tryDelete('port', before.id),
    ];
    expect(refusals.map(outcome)).toEqual(refusals.map(() => DENIED));

    await admin.ok('DELETE', path);
    const { revision_number, updated_at } = before;
    expect({ ...(await member.show('port', before.id)), revision_number, updated_at }).toEqual(
      before,
    );
    await member.delete('port', before.id);
  });

  test("a project's policies go with it", async () => {
    const { projectId } = await admin.addAccount();
    await addPolicy(admin, [deny()], { project_id: projectId });
    await admin.ok('DELETE', `/v3/projects/${projectId}`);
    expect((await admin.ok('GET', POLICIES)).operator_policies).toEqual([]);
  });
});
