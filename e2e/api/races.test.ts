import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import type { Actor } from '@/lib/auth/permissions';
import type { Write } from '@/lib/model/context';
import { deleteAddressGroup } from '@/lib/resources/address-groups/write';
import { createInterface } from '@/lib/resources/interfaces/write';
import { createNetwork, updateNetwork } from '@/lib/resources/networks/write';
import { deletePortGroup } from '@/lib/resources/port-groups/write';
import { createRule } from '@/lib/resources/rules/create';
import { deleteSecurityGroup, updateSecurityGroup } from '@/lib/resources/security-groups/write';
import { deleteShare, updateShare } from '@/lib/resources/shares/write';
import { createSubnet } from '@/lib/resources/subnets/write';

import { type Client, ingress, outcome, range, type Reply } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';
import { USES } from './uses';

const RIVALS = 8;
const DELETE: Record<string, typeof deletePortGroup> = {
  address_group: deleteAddressGroup,
  port_group: deletePortGroup,
  security_group: deleteSecurityGroup,
};

let server: TestServer;
let owner: Client;
let target: Client;

beforeAll(async () => {
  server = await startTestServer({ database: 'postgresql' });
  owner = await server.admin.addAccount();
  target = await server.admin.addAccount();
});
afterAll(() => server?.stop());

/** Sends the calls all at once, and counts their outcomes. */
async function race(call: (index: number) => Promise<Reply>) {
  const replies = await Promise.all(Array.from({ length: RIVALS }, (_, index) => call(index)));
  const counts: Record<string, number> = {};
  for (const result of replies.map(outcome)) counts[result] = (counts[result] ?? 0) + 1;
  return counts;
}

function actorOf({ account }: Client): Actor {
  return { ...account, role: 'member' };
}

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

/**
 * Forces the worst order, which chance seldom finds: the first write is done but not committed when
 * the rival arrives. It commits once the rival has ended or waits for it. Gives the rival's outcome.
 */
async function whileUncommitted(
  client: Client,
  first: (write: Write) => Promise<unknown>,
  rival: () => Promise<Reply>,
) {
  let reply: Promise<Reply> | undefined;
  await server.runtime.write(actorOf(client), async (write) => {
    await first(write);
    let hasEnded = false;
    reply = rival().finally(() => (hasEnded = true));
    await expect.poll(async () => hasEnded || (await isAnyoneWaiting())).toBe(true);
  });
  return outcome(await reply!);
}

async function isAnyoneWaiting() {
  const waiting = await server.runtime.db.$queryRaw<unknown[]>`
    SELECT 1 FROM pg_locks WHERE NOT granted`;
  return waiting.length > 0;
}

describe('many calls at once', () => {
  test('cannot pass a quota', async () => {
    const member = await server.admin.addAccount();
    await server.admin.ok('PUT', `/v2.0/quotas/${member.projectId}`, { quota: { port_group: 3 } });
    const callers = [member, server.admin];
    const counts = await race((index) =>
      callers[index % 2]!.tryCreate('port_group', { project_id: member.projectId }),
    );
    expect(counts).toEqual({ 201: 3, '409 OverQuota': RIVALS - 3 });
    expect(await member.list('port_group')).toHaveLength(3);
  });

  test('cannot duplicate a rule', async () => {
    const { id } = await owner.create('security_group');
    const counts = await race((index) =>
      owner.tryCreate('security_group_rule', ingress(id, { protocol: index % 2 ? 6 : 'tcp' })),
    );
    expect(counts).toEqual({ 201: 1, '409 SecurityGroupRuleExists': RIVALS - 1 });
  });

  test('cannot duplicate a share or an entry of a port group', async () => {
    const { id } = await owner.create('port_group');
    const share = { object_type: 'port_group', object_id: id, action: 'access_as_shared' };
    const callers = [owner, server.admin];
    const shared = await race((index) =>
      callers[index % 2]!.tryCreate('rbac_policy', { ...share, target_project: target.projectId }),
    );
    expect(shared).toEqual({ 201: 1, '409 DuplicateRbacPolicy': RIVALS - 1 });
    const added = await race((index) => owner.changePorts('add_ports', id, 1000 + index, 80));
    expect(added).toEqual({ 200: 1, '400 PortsAlreadyExist': RIVALS - 1 });
    expect((await owner.show('port_group', id)).ports).toHaveLength(2);
  });

  test('share out a small pool without a repeat', async () => {
    const { id: network_id } = await owner.createNetwork('10.0.0.0/29');
    const counts = await race(() => owner.tryCreate('port', { network_id }));
    expect(counts).toEqual({ 201: 5, '409 IpAddressGenerationFailure': RIVALS - 5 });
    const ports = await owner.list('port', `network_id=${network_id}`);
    expect(new Set(ports.map((port) => port.fixed_ips[0].ip_address)).size).toBe(5);
  });

  test.each([
    [{ fixed_ips: [{ ip_address: '10.0.0.5' }] }, '409 IpAddressAlreadyAllocated'],
    [{ mac_address: 'fa:16:3e:00:00:05' }, '409 MacAddressInUse'],
  ])('cannot both take %j', async (wanted, refusal) => {
    const { id: network_id } = await owner.createNetwork('10.0.0.0/24');
    const counts = await race(() => owner.tryCreate('port', { network_id, ...wanted }));
    expect(counts).toEqual({ 201: 1, [refusal]: RIVALS - 1 });
  });

  test('lose no address that they add to one group', async () => {
    const { id } = await owner.create('address_group');
    const path = `/v2.0/address-groups/${id}/add_addresses`;
    const counts = await race((index) =>
      owner.call('PUT', path, { addresses: [`10.0.0.${index}`] }),
    );
    expect(counts).toEqual({ 200: RIVALS });
    expect((await owner.show('address_group', id)).addresses).toHaveLength(RIVALS);
  });

  test('cannot both win with the same If-Match', async () => {
    const path = `/v2.0/port-groups/${(await owner.create('port_group')).id}/add_ports`;
    const counts = await race((index) =>
      owner.call('PUT', path, { ports: [range(index + 1)] }, { 'if-match': 'revision_number=1' }),
    );
    expect(counts).toEqual({ 200: 1, '412 RevisionNumberConstraintFailed': RIVALS - 1 });
  });
});

describe.each(USES)('as another project starts to use $title', (use) => {
  const createUser = use.by === 'port' ? createInterface : createRule;
  const NEEDED = '409 RbacPolicyInUse';
  const retarget = () => ({ target_project: server.admin.projectId });

  type Shared = { id: string; shareId: string };
  const withdrawals = [
    {
      what: 'deleting it',
      refusal: use.inUse,
      call: ({ id }: Shared) => owner.tryDelete(use.kind, id),
      run: (write: Write, { id }: Shared) => DELETE[use.kind]!(write, { id }),
    },
    {
      what: 'revoking the share',
      refusal: NEEDED,
      call: ({ shareId }: Shared) => owner.tryDelete('rbac_policy', shareId),
      run: (write: Write, { shareId }: Shared) => deleteShare(write, { id: shareId }),
    },
    {
      what: 'retargeting the share',
      refusal: NEEDED,
      call: ({ shareId }: Shared) => owner.tryUpdate('rbac_policy', shareId, retarget()),
      run: (write: Write, { shareId }: Shared) => updateShare(write, { id: shareId }, retarget()),
    },
  ];

  async function prepare() {
    const { id } = await owner.create(use.kind);
    const share = await owner.share(use.kind, id, target.projectId);
    return { id, shareId: share.id, user: await use.prepare(target, id) };
  }

  test.each(withdrawals)('$what is refused if it comes second', async ({ call, refusal }) => {
    const shared = await prepare();
    const start = (write: Write) => createUser(write, shared.user);
    expect(await whileUncommitted(target, start, () => call(shared))).toBe(refusal);
  });

  test.each(withdrawals)('$what refuses the use if it comes first', async ({ run }) => {
    const shared = await prepare();
    const start = () => target.tryCreate(use.by, shared.user);
    expect(await whileUncommitted(owner, (write) => run(write, shared), start)).toBe(use.notFound);
  });
});

describe('a write that meets an uncommitted one', () => {
  test("cannot delete the project's own port group as a rule names it", async () => {
    const { id } = await owner.create('port_group');
    const rule = ingress((await owner.create('security_group')).id, { port_group_id: id });
    const remove = () => owner.tryDelete('port_group', id);
    const result = await whileUncommitted(owner, (write) => createRule(write, rule), remove);
    expect(result).toBe('409 PortGroupInUse');
  });

  test.each([
    ['network', '409 NetworkInUse'],
    ['subnet', '409 SubnetInUse'],
  ])('cannot delete a %s as an interface joins it', async (name, refusal) => {
    const { id, subnets } = await owner.createNetwork('10.0.0.0/24');
    const join = (write: Write) => createInterface(write, { network_id: id });
    const remove = () => owner.tryDelete(name, name === 'network' ? id : subnets[0]);
    expect(await whileUncommitted(owner, join, remove)).toBe(refusal);
  });

  test('cannot make overlapping subnets', async () => {
    const { id } = await owner.create('network');
    const subnet = { network_id: id, cidr: '10.0.0.0/24', ip_version: 4 };
    const again = () => owner.tryCreate('subnet', subnet);
    const result = await whileUncommitted(owner, (write) => createSubnet(write, subnet), again);
    expect(result).toBe('400 InvalidInput');
  });

  test('cannot put a group that turns stateless beside a stateful one', async () => {
    const { id } = await owner.create('security_group');
    await owner.share('security_group', id, target.projectId);
    const security_groups = [id, (await target.create('security_group')).id];
    const port = { network_id: (await target.create('network')).id, security_groups };
    const flip = (write: Write) => updateSecurityGroup(write, { id }, { stateful: false });
    const result = await whileUncommitted(owner, flip, () => target.tryCreate('port', port));
    expect(result).toBe('409 SecurityGroupConflict');
  });

  test('cannot revoke both of two shares that cover one use', async () => {
    const { id } = await owner.create('port_group');
    const direct = await owner.share('port_group', id, target.projectId);
    const everyone = await server.admin.share('port_group', id, '*');
    await target.addRule((await target.create('security_group')).id, { port_group_id: id });
    const revoke = () => server.admin.tryDelete('rbac_policy', everyone.id);
    const result = await whileUncommitted(owner, (write) => deleteShare(write, direct), revoke);
    expect(result).toBe('409 RbacPolicyInUse');
  });
});

test('of two writes that deadlock, one runs again, and each takes effect once', async () => {
  const operator: Actor = { ...server.admin.account, role: 'admin' };
  const networks = [await owner.create('network'), await target.create('network')];
  const holdsFirst = [gate(), gate()];
  let attempts = 0;

  await Promise.all(
    [0, 1].map((mine) =>
      server.runtime.write(operator, async (write) => {
        attempts++;
        await createNetwork(write, { name: 'once', project_id: networks[mine].project_id });
        await updateNetwork(write, networks[mine], {});
        holdsFirst[mine]!.open();
        await holdsFirst[1 - mine]!.opened;
        await updateNetwork(write, networks[1 - mine], {});
      }),
    ),
  );
  expect(attempts).toBe(3);
  expect(await server.admin.list('network', 'name=once')).toHaveLength(2);
  expect((await owner.show('network', networks[0].id)).revision_number).toBe(3);
});
