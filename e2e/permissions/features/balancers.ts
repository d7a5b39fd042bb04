import { app, filesOf } from '../../support/kubernetes';
import { action, OWNERS, page, PREVIEWS, PROJECT, route, SIGNED_IN, WRITERS } from '../table';
import { next, type Side, uniqueName, type World } from '../world';

const CLUSTERS = '/api/v1/clusters';

const form = (name = uniqueName()) => ({
  name,
  listeners: [{ port: 443, node_port: 30000 + next() }],
  sources: ['192.0.2.0/24'],
});

async function makeCluster(side: Side, name = uniqueName()) {
  const { id, network_id: network } = await side.make('port', {
    security_groups: [(await side.make('security_group')).id],
  });
  const cluster = { name, description: side.secret, network, nodes: [id] };
  return (await side.member.ok('POST', CLUSTERS, { cluster })).cluster;
}

async function makeBalancer(side: Side, name = uniqueName()) {
  const path = `${CLUSTERS}/${side.has.cluster.id}/balancers`;
  return (await side.member.ok('POST', path, { balancer: form(name) })).balancer;
}

export async function furnish(side: Side) {
  side.has.cluster = await makeCluster(side, side.secret);
  side.has.balancer = await makeBalancer(side, side.secret);
}

/** Each caller may create in their own project, so it needs a network there. */
async function draftCluster(_: World, { client, role }) {
  const network = WRITERS.includes(role) ? (await client.create('network')).id : '';
  return { name: uniqueName(), network, nodes: [] };
}

const cluster = ({ home }: World) => ({ id: home.has.cluster.id });
const balancer = ({ home }: World) => ({ id: home.has.cluster.id, balancer: home.has.balancer.id });
const files = () => filesOf(app(uniqueName(), 30000 + next()));

export const rows = [
  route(`GET ${CLUSTERS}`, SIGNED_IN),
  route(`POST ${CLUSTERS}`, WRITERS, async (world, caller) => ({
    body: { cluster: await draftCluster(world, caller) },
  })),
  route(`GET ${CLUSTERS}/:id`, PROJECT, cluster),
  route(`GET ${CLUSTERS}/:id/ports`, PROJECT, cluster),
  route(`GET ${CLUSTERS}/:id/balancers`, PROJECT, cluster),
  route(`PUT ${CLUSTERS}/:id`, OWNERS, (world) => ({ ...cluster(world), body: { cluster: {} } })),
  route(`DELETE ${CLUSTERS}/:id`, OWNERS, async ({ home }) => ({
    id: (await makeCluster(home)).id,
  })),
  route(`POST ${CLUSTERS}/:id/apply`, OWNERS, (world) => ({ ...cluster(world), body: files() })),
  route(`POST ${CLUSTERS}/:id/balancers`, OWNERS, (world) => ({
    ...cluster(world),
    body: { balancer: form() },
  })),
  route(`PUT ${CLUSTERS}/:id/balancers/:balancer`, OWNERS, (world) => ({
    ...balancer(world),
    body: { balancer: form(world.home.secret) },
  })),
  route(`DELETE ${CLUSTERS}/:id/balancers/:balancer`, OWNERS, async (world) => ({
    ...cluster(world),
    balancer: (await makeBalancer(world.home)).id,
  })),

  action('createClusterAction', WRITERS, async (world, caller) => [
    await draftCluster(world, caller),
  ]),
  action('updateClusterAction', OWNERS, (world) => [cluster(world), {}], PREVIEWS),
  action(
    'deleteClusterAction',
    OWNERS,
    async ({ home }) => [{ id: (await makeCluster(home)).id }],
    PREVIEWS,
  ),
  action('applyToClusterAction', OWNERS, (world) => [cluster(world), files()], PREVIEWS),
  action('saveBalancerAction', OWNERS, (world) => [cluster(world), null, form()], PREVIEWS),
  action(
    'deleteBalancerAction',
    OWNERS,
    async (world) => [cluster(world), (await makeBalancer(world.home)).id],
    PREVIEWS,
  ),

  page('/load-balancers', SIGNED_IN, undefined, ['panel=new']),
  page('/load-balancers/[id]', PROJECT, cluster, ['tab=ports', 'panel=edit', 'panel=new-balancer']),
  page('/load-balancers/[id]/[balancer]', PROJECT, balancer, ['panel=edit']),
];
