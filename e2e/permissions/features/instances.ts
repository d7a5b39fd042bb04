import { action, OWNERS, page, PROJECT, route } from '../table';
import type { Side, World } from '../world';

const PATH = '/api/v1/interfaces/:id/instance';
const port = ({ home }: World) => ({ id: home.has.port.id });
const body = { hostname: 'web-01' };

export async function furnish(side: Side) {
  const { id } = (side.has.instance = await side.make('port'));
  await side.member.ok('PATCH', PATH.replace(':id', id), { user_data: btoa(side.secret) });
}

const withUserData = ({ home }: World) => ({ id: home.has.instance.id });

export const rows = [
  route(`GET ${PATH}`, PROJECT, withUserData),
  route(`PATCH ${PATH}`, OWNERS, (world) => ({ ...port(world), body })),
  // Not even an operator, who works in another project here.
  route(`GET ${PATH}/user-data`, ['member'], withUserData),
  action('updateInstanceAction', OWNERS, (world) => [port(world).id, body]),
  page('/interfaces/[id]', PROJECT, withUserData, ['panel=instance']),
];
