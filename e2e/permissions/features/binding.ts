import { action, OPERATORS, PROJECT, route } from '../table';
import { uniqueName, type World } from '../world';

const addHost = async ({ admin }: World): Promise<string> =>
  (await admin.ok('POST', '/api/v1/hosts', { name: uniqueName() })).host.id;

async function addSwitch(world: World) {
  const host = await addHost(world);
  await world.admin.ok('PUT', `/api/v1/hosts/${host}/rack-switch`, { budget: 8 });
  return { host };
}

const wiring = { sriov_physnets: ['physnet1'] };

export const rows = [
  route('GET /v2.0/agents', OPERATORS),
  route('GET /v2.0/agents/:id', OPERATORS, async (world) => ({ id: await addHost(world) })),
  route('GET /api/v1/interfaces/:id/binding', PROJECT, ({ home }) => ({ id: home.has.port.id })),
  route('GET /api/v1/machines', OPERATORS),
  route('PUT /api/v1/machines/:name/wiring', OPERATORS, () => ({
    name: uniqueName(),
    body: wiring,
  })),
  route('PUT /api/v1/hosts/:host/rack-switch', OPERATORS, async (world) => ({
    host: await addHost(world),
    body: { budget: 8 },
  })),
  route('DELETE /api/v1/hosts/:host/rack-switch', OPERATORS, addSwitch),

  action('setWiringAction', OPERATORS, () => [uniqueName(), wiring]),
  action('setRackSwitchAction', OPERATORS, async (world) => [await addHost(world), { budget: 8 }]),
  action('setRackSwitchAction', OPERATORS, async (world) => [(await addSwitch(world)).host, null]),
];
