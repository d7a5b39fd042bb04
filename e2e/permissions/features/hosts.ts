import { manifestOf } from '../../support/manifests';
import { action, OPERATORS, page, route } from '../table';
import { type Side, uniqueName, type World } from '../world';

const addHost = async ({ admin }: World) =>
  (await admin.ok('POST', '/api/v1/hosts', { name: uniqueName() })).host;
const freshHost = async (world: World) => ({ host: (await addHost(world)).id });
const homeHost = ({ home }: World) => ({ host: home.has.host.id });
const mapping = ({ home }: World) => ({ network_id: home.has.subnet.network_id, bridge: 'br-a' });
const files = () => [{ name: 'a.yaml', content: manifestOf('vm') }];

async function mappedHost(world: World) {
  const { host } = await freshHost(world);
  await world.admin.ok('POST', `/api/v1/hosts/${host}/mappings`, mapping(world));
  return { host, network_id: mapping(world).network_id };
}

async function hostWithManifest(world: World) {
  const { host } = await freshHost(world);
  const { applied } = await world.admin.ok('POST', '/api/v1/apply', { host, files: files() });
  return { host, name: 'vm', id: applied[0].subject.id };
}

async function departedChassis({ ledger }: World) {
  const name = uniqueName();
  await ledger.query('INSERT INTO known_chassis VALUES ($1, $1, true)', [name]);
  return { name };
}

export async function furnish(side: Side, world: World) {
  side.has.host = await addHost(world);
}

export const rows = [
  route('GET /api/v1/hosts', OPERATORS),
  route('POST /api/v1/hosts', OPERATORS, () => ({ body: { name: uniqueName() } })),
  route('GET /api/v1/hosts/:host', OPERATORS, homeHost),
  route('DELETE /api/v1/hosts/:host', OPERATORS, freshHost),
  route('POST /api/v1/hosts/:host/token', OPERATORS, homeHost),
  route('DELETE /api/v1/hosts/:host/token', OPERATORS, homeHost),
  route('POST /api/v1/hosts/:host/mappings', OPERATORS, async (world) => ({
    ...(await freshHost(world)),
    body: mapping(world),
  })),
  route('DELETE /api/v1/hosts/:host/mappings/:network_id', OPERATORS, mappedHost),
  // With no agent here, no TAP is shut. e2e/hosts tries it in both roles on one that is.
  route('DELETE /api/v1/hosts/:host/shut-taps/:tap', [], (world) => ({
    ...homeHost(world),
    tap: 'tap0',
  })),
  route('GET /api/v1/chassis', OPERATORS),
  route('DELETE /api/v1/chassis/:name', OPERATORS, departedChassis),

  route('POST /api/v1/apply', OPERATORS, async (world) => ({
    body: { ...(await freshHost(world)), files: files() },
  })),
  route('GET /api/v1/hosts/:host/port-security', OPERATORS, hostWithManifest),
  route('GET /api/v1/hosts/:host/port-security/:name', OPERATORS, hostWithManifest),
  route('DELETE /api/v1/hosts/:host/port-security', OPERATORS, async (world) => ({
    ...(await hostWithManifest(world)),
    query: 'name=vm',
  })),

  route('GET /api/v1/coverage', OPERATORS, async (world) => ({
    query: `kind=port_security&id=${(await hostWithManifest(world)).id}&direction=ingress`,
  })),

  page('/hosts', OPERATORS, undefined, ['panel=new']),
  page('/hosts/[id]', OPERATORS, ({ home }) => ({ id: home.has.host.id }), [
    'panel=map',
    'panel=token',
  ]),
  page('/port-security', OPERATORS, undefined, ['panel=new']),
  page('/port-security/[id]', OPERATORS, hostWithManifest, ['tab=flows', 'panel=edit']),
  action('createHostAction', OPERATORS, () => [{ name: uniqueName() }]),
  ['deleteHostAction', 'issueHostTokenAction', 'revokeHostTokenAction'].map((name) =>
    action(name, OPERATORS, async (world) => [(await addHost(world)).id]),
  ),
  action('mapNetworkAction', OPERATORS, async (world) => [
    (await addHost(world)).id,
    mapping(world),
  ]),
  action('unmapNetworkAction', OPERATORS, async (world) => Object.values(await mappedHost(world))),
  action('releaseTapAction', [], ({ home }) => [home.has.host.id, 'tap0']),
  action('retireChassisAction', OPERATORS, async (world) => [(await departedChassis(world)).name]),
  action('placeInterfaceAction', OPERATORS, ({ home }) => [
    { id: home.has.port.id },
    'a-chassis',
    undefined,
  ]),
  action('savePortSecurityAction', OPERATORS, async (world) => [
    (await addHost(world)).id,
    manifestOf('vm'),
    undefined,
  ]),
  action('deletePortSecurityAction', OPERATORS, async (world) => {
    const { host, id } = await hostWithManifest(world);
    return [host, id];
  }),

  // No user's token is a host's.
  ['GET /api/v1/agent/stream', 'POST /api/v1/agent/report', 'POST /api/v1/agent/answer'].map(
    (name) => route(name, [], undefined, { refusal: 'sent to sign in' }),
  ),
];
