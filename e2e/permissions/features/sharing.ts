import { pathOf, range } from '../../support/client';
import { action, OPERATORS, OWNERS, page, PREVIEWS, PROJECT, route, SIGNED_IN } from '../table';
import { next, type Side, type World } from '../world';

const SHAREABLE = ['port_group', 'security_group', 'address_group'];

/** Each side uses what the other shares, from objects that stay secret. */
export async function furnish(owner: Side, { home, away }: World) {
  const user = owner === home ? away : home;
  const { shares } = owner;
  shares.port_group = await owner.member.create('port_group', { ports: [range(80)] });
  shares.security_group = await owner.member.create('security_group');
  shares.address_group = await owner.member.create('address_group', {
    addresses: ['192.0.2.0/24'],
  });
  for (const kind of SHAREABLE) {
    owner.has.rbac_policy = await owner.member.share(kind, shares[kind].id, user.projectId);
  }

  const remote_ip_prefix = null;
  for (const side of [owner, user]) {
    for (const use of [
      { port_group_id: shares.port_group.id },
      { remote_ip_prefix, remote_group_id: shares.security_group.id },
      { remote_ip_prefix, remote_address_group_id: shares.address_group.id },
    ]) {
      await side.make('security_group_rule', use);
    }
    await side.make('port', { security_groups: [shares.security_group.id] });
  }
  await owner.member.addRule(shares.security_group.id, {
    remote_group_id: shares.security_group.id,
  });
}

async function draft({ home }: World, target_project: string) {
  const object_id = (await home.make('port_group', { name: 'lent', description: '' })).id;
  return { object_type: 'port_group', object_id, action: 'access_as_shared', target_project };
}

async function spare(world: World) {
  return world.home.member.create('rbac_policy', await draft(world, world.away.projectId));
}

const shared = (kind: string) => (world: World) => ({ id: world.home.shares[kind].id });

export const rows = [
  route('GET /v2.0/rbac-policies', SIGNED_IN),
  route('POST /v2.0/rbac-policies', OWNERS, async (world) => ({
    body: { rbac_policy: await draft(world, world.away.projectId) },
  })),
  route('POST /v2.0/rbac-policies', OPERATORS, async (world) => ({
    body: { rbac_policy: await draft(world, '*') },
  })),
  route('GET /v2.0/rbac-policies/:id', PROJECT, ({ home }) => ({ id: home.has.rbac_policy.id })),
  route('PUT /v2.0/rbac-policies/:id', OWNERS, async (world) => ({
    id: (await spare(world)).id,
    body: { rbac_policy: { target_project: world.admin.projectId } },
  })),
  route('DELETE /v2.0/rbac-policies/:id', OWNERS, async (world) => ({
    id: (await spare(world)).id,
  })),
  action('shareAction', OWNERS, async (world) => [
    'port_group',
    (await draft(world, '')).object_id,
    world.away.projectId,
  ]),
  action('revokeShareAction', OWNERS, async (world) => [(await spare(world)).id]),

  // The outsider may read these and not change them, and neither side sees the other's use.
  ...SHAREABLE.map((kind) => [
    route(`GET ${pathOf(kind)}/:id`, SIGNED_IN, shared(kind)),
    route(`PUT ${pathOf(kind)}/:id`, OWNERS, (world) => ({
      ...shared(kind)(world),
      body: { [kind]: { name: 'lent' } },
    })),
  ]),
  route('PUT /v2.0/port-groups/:id/add_ports', OWNERS, ({ home }) => ({
    id: home.shares.port_group.id,
    body: { ports: [range(1000 + next())] },
  })),
  route('POST /v2.0/security-group-rules', OWNERS, ({ home }) => ({
    body: {
      security_group_rule: {
        security_group_id: home.shares.security_group.id,
        direction: 'ingress',
        protocol: 'tcp',
        ...range(1000 + next()),
      },
    },
  })),
  action(
    'changePortsAction',
    OWNERS,
    (world) => [shared('port_group')(world), [], [range(1000 + next())]],
    PREVIEWS,
  ),
  action(
    'addAddressesAction',
    OWNERS,
    (world) => [shared('address_group')(world), [`2001:db8::${next()}/128`]],
    PREVIEWS,
  ),
  page('/port-groups/[id]', SIGNED_IN, shared('port_group'), ['panel=share']),
  page('/address-groups/[id]', SIGNED_IN, shared('address_group')),
  page('/security-groups/[id]', SIGNED_IN, shared('security_group'), [
    'tab=members',
    'tab=used-by',
    'tab=acls',
  ]),

  // Refused as in use, without naming the other side's users to anyone but an operator.
  SHAREABLE.map((kind) =>
    route(`DELETE ${pathOf(kind)}/:id`, SIGNED_IN, shared(kind), { success: 'refused' }),
  ),
  action('revokeShareAction', SIGNED_IN, ({ home }) => [home.has.rbac_policy.id], {
    success: 'refused',
  }),
];
